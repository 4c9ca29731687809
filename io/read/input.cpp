#include "read/input.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <lzma.h>
#include <unistd.h>
#include <zstd.h>
#include <zstd_errors.h>
#include <boost/iostreams/concepts.hpp>
#include <boost/iostreams/device/array.hpp>
#include <boost/iostreams/device/file_descriptor.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>

#ifdef ROUGHCUT_HAS_ISAL
#include <isa-l/igzip_lib.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "error.hpp"

namespace roughcut {
namespace {

namespace streams = boost::iostreams;

constexpr std::streamsize buffer_bytes = 1 << 16;

/// What a decompressor takes at once. It is small so that the bytes taken tell how far the text has come.
constexpr std::streamsize packed_bytes = 1 << 13;

/// Why a file that may well be sound cannot be unpacked.
struct CannotUnpack : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Passes bytes on, and counts them.
class ByteCounter : public streams::multichar_input_filter {
 public:
  explicit ByteCounter(std::uint64_t& total) : total_(&total) {}

  template <class Source>
  std::streamsize read(Source& source, char* bytes, std::streamsize count) {
    const std::streamsize taken = streams::read(source, bytes, count);
    *total_ += std::max<std::streamsize>(taken, 0);
    return taken;
  }

 private:
  std::uint64_t* total_;
};

#ifdef ROUGHCUT_HAS_ISAL
/// ISA-L inflates two or three times as fast as zlib. A file is one or more members, each with a header.
class GzipDecompressor : public streams::multichar_input_filter {
 public:
  GzipDecompressor() {
    isal_inflate_init(state_.get());
    isal_gzip_header_init(&header_);
  }

  template <class Source>
  std::streamsize read(Source& source, char* text, std::streamsize count) {
    inflate_state& state = *state_;
    const auto room = static_cast<std::uint32_t>(std::min<std::streamsize>(count, 1 << 30));
    state.next_out = reinterpret_cast<std::uint8_t*>(text);
    state.avail_out = room;
    while (state.avail_out == room) {
      if (state.avail_in == 0) {
        state.next_in = reinterpret_cast<std::uint8_t*>(bytes_.data());
        state.avail_in = std::max<std::streamsize>(streams::read(source, bytes_.data(), packed_bytes), 0);
      }
      const bool at_end = state.avail_in == 0;
      if (state.block_state == ISAL_BLOCK_FINISH) {
        if (at_end) return -1;
        // Tapes and some archivers pad a file with zeros, which gzip itself passes over.
        for (; state.avail_in > 0 && *state.next_in == 0; --state.avail_in) ++state.next_in;
        if (state.avail_in == 0) continue;
        isal_inflate_reset(&state);
        isal_gzip_header_init(&header_);
        in_header_ = true;
      }
      int status = 0;
      if (in_header_) {
        status = isal_read_gzip_header(&state, &header_);
        in_header_ = status != ISAL_DECOMP_OK;
        state.crc_flag = ISAL_GZIP_NO_HDR_VER;
      } else {
        status = isal_inflate(&state);
      }
      const bool is_stuck = at_end && state.avail_out == room && state.block_state != ISAL_BLOCK_FINISH;
      if (status < 0 || is_stuck) throw std::ios_base::failure("gzip");
    }
    return room - state.avail_out;
  }

 private:
  std::shared_ptr<inflate_state> state_ = std::make_shared<inflate_state>();
  isal_gzip_header header_{};
  bool in_header_ = true;
  std::vector<char> bytes_ = std::vector<char>(packed_bytes);
};
#else
struct GzipDecompressor : streams::gzip_decompressor {
  GzipDecompressor() : streams::gzip_decompressor(streams::gzip::default_window_bits, packed_bytes) {}
};
#endif

/// Boost's own refuses a dictionary of more than 100 MiB.
class XzDecompressor : public streams::multichar_input_filter {
 public:
  XzDecompressor() { check(lzma_stream_decoder(stream_.get(), UINT64_MAX, LZMA_CONCATENATED)); }

  template <class Source>
  std::streamsize read(Source& source, char* text, std::streamsize count) {
    lzma_stream& stream = *stream_;
    const auto room = static_cast<std::size_t>(count);
    stream.next_out = reinterpret_cast<std::uint8_t*>(text);
    stream.avail_out = room;
    while (stream.avail_out == room && !has_ended_) {
      if (stream.avail_in == 0) {
        stream.next_in = reinterpret_cast<std::uint8_t*>(bytes_.data());
        stream.avail_in = std::max<std::streamsize>(streams::read(source, bytes_.data(), packed_bytes), 0);
      }
      has_ended_ =
          check(lzma_code(&stream, stream.avail_in == 0 ? LZMA_FINISH : LZMA_RUN)) == LZMA_STREAM_END;
    }
    return stream.avail_out == room ? -1 : static_cast<std::streamsize>(room - stream.avail_out);
  }

 private:
  static lzma_ret check(lzma_ret status) {
    if (status == LZMA_MEM_ERROR) throw CannotUnpack("its dictionary does not fit in memory");
    if (status == LZMA_OPTIONS_ERROR) throw CannotUnpack("it uses a filter that this liblzma lacks");
    if (status != LZMA_OK && status != LZMA_STREAM_END) throw std::ios_base::failure("xz");
    return status;
  }

  std::shared_ptr<lzma_stream> stream_{new lzma_stream{}, [](lzma_stream* stream) {
                                         lzma_end(stream);
                                         delete stream;
                                       }};
  std::vector<char> bytes_ = std::vector<char>(packed_bytes);
  bool has_ended_ = false;
};

/// Boost's own takes a file that is cut short for a whole one.
class ZstdDecompressor : public streams::multichar_input_filter {
 public:
  /// Allows the windows of `zstd --long=31`.
  ZstdDecompressor() {
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  template <class Source>
  std::streamsize read(Source& source, char* text, std::streamsize count) {
    ZSTD_outBuffer output{text, static_cast<std::size_t>(count), 0};
    while (output.pos == 0) {
      if (input_.pos == input_.size) {
        input_ = {bytes_.data(),
                  static_cast<std::size_t>(
                      std::max<std::streamsize>(streams::read(source, bytes_.data(), packed_bytes), 0)),
                  0};
      }
      if (input_.size == 0 && unfinished_ == 0) return -1;
      unfinished_ = ZSTD_decompressStream(context_.get(), &output, &input_);
      const ZSTD_ErrorCode fault = ZSTD_getErrorCode(unfinished_);
      if (fault == ZSTD_error_dictionary_wrong) throw CannotUnpack("it needs the dictionary that packed it");
      if (fault == ZSTD_error_memory_allocation || fault == ZSTD_error_frameParameter_windowTooLarge)
        throw CannotUnpack("its window does not fit in memory");
      if (fault != ZSTD_error_no_error || (input_.size == 0 && output.pos == 0))
        throw std::ios_base::failure("zstd");
    }
    return static_cast<std::streamsize>(output.pos);
  }

 private:
  std::shared_ptr<ZSTD_DCtx> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::vector<char> bytes_ = std::vector<char>(packed_bytes);
  ZSTD_inBuffer input_{};
  std::size_t unfinished_ = 0;
};

int open_descriptor(const std::string& path) {
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY);
  if (descriptor < 0) throw Error(ExitCode::no_input, "cannot open {}: {}", path, std::strerror(errno));
  return descriptor;
}

std::string whole_text(const TextStream& stream, const std::string& path, std::uint64_t memory) {
  std::string text;
  while (stream(text, buffer_bytes) > 0) {
    if (text.size() > memory / 2) {
      throw Error(ExitCode::bad_data, "{} is too large to hold in memory; save it as a UTF-8 file",
                  input_name(path));
    }
  }
  return text;
}

std::string as_utf8(std::string bytes, const std::string& encoding, const std::string& path) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Error(ExitCode::usage, "--encoding: '{}' is unknown; 'iconv -l' lists the names", encoding);
  }
  std::string text(4 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  if (unread > 0) {
    throw Error(ExitCode::bad_data, "{}, line {}: the text is not {}; check --encoding", input_name(path),
                1 + std::count(text.begin(), text.end(), '\n'), encoding);
  }
  text.shrink_to_fit();
  return text;
}

}  // namespace

PlainFile::PlainFile(std::string path) : path_(std::move(path)), descriptor_(open_descriptor(path_)) {}

PlainFile::~PlainFile() {
  close(descriptor_);
}

void PlainFile::read(std::uint64_t begin, std::uint64_t end, std::string& bytes) const {
  bytes.resize(end - begin);
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pread(descriptor_, bytes.data() + done, bytes.size() - done, begin + done);
    if (count <= 0) {
      throw Error(ExitCode::no_input, "cannot read {}: {}", path_,
                  count == 0 ? "it shrank during the run" : std::strerror(errno));
    }
    done += count;
  }
}

std::string input_name(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

Input::Input(const std::string& path, const std::string& encoding, std::uint64_t memory) : path_(path) {
  std::error_code ignored;
  if (path != "-" && std::filesystem::is_regular_file(path, ignored)) {
    size_ = std::filesystem::file_size(path, ignored);
  } else {
    hold(whole_text(open(), path, memory));
  }
  std::string start;
  open()(start, 10);
  compression_ = compression_of(start);
  if (!encoding.empty()) hold(as_utf8(whole_text(open(), path, memory / 4), encoding, path));
}

Input::Compression Input::compression_of(std::string_view start) {
  if (start.starts_with("\x1f\x8b")) return Compression::gzip;
  // The mark of a block follows, or that of the end of an empty stream.
  if (start.starts_with("BZh") && (start.ends_with("1AY&SY") || start.ends_with("\x17rE8P\x90")))
    return Compression::bzip2;
  if (start.starts_with("\xfd\x37zXZ")) return Compression::xz;
  // A zstd file may start with a frame of other data, which has one of 16 signatures.
  const bool skips_frame = start.size() > 4 && (start[0] & 0xf0) == 0x50 && start.substr(1, 3) == "*M\x18";
  if (start.starts_with("\x28\xb5\x2f\xfd") || skips_frame) return Compression::zstd;
  return Compression::none;
}

void Input::hold(std::string bytes) {
  size_ = bytes.size();
  held_ = std::make_unique<std::string>(std::move(bytes));
  compression_ = Compression::none;
}

TextStream Input::open(std::uint64_t* bytes_taken) const {
  auto chain = std::make_shared<streams::filtering_istreambuf>();
  if (compression_ == Compression::gzip) chain->push(GzipDecompressor(), buffer_bytes);
  if (compression_ == Compression::bzip2) chain->push(streams::bzip2_decompressor(), buffer_bytes);
  if (compression_ == Compression::xz) chain->push(XzDecompressor(), buffer_bytes);
  if (compression_ == Compression::zstd) chain->push(ZstdDecompressor(), buffer_bytes);
  if (bytes_taken != nullptr) chain->push(ByteCounter(*bytes_taken), packed_bytes);
  if (held_) {
    chain->push(streams::array_source(held_->data(), held_->size()));
  } else {
    chain->push(streams::file_descriptor_source(open_descriptor(path_), streams::close_handle), buffer_bytes);
  }
  return [this, chain](std::string& text, std::size_t count) {
    const std::size_t before = text.size();
    text.resize(before + count);
    try {
      text.resize(before + chain->sgetn(text.data() + before, static_cast<std::streamsize>(count)));
    } catch (const std::ios_base::failure&) {
      throw Error(ExitCode::bad_data, "{} is damaged or cut short", input_name(path_));
    } catch (const CannotUnpack& cause) {
      throw Error(ExitCode::bad_data, "{} cannot be unpacked: {}", input_name(path_), cause.what());
    }
    return text.size() - before;
  };
}

}  // namespace roughcut
