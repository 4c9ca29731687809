#include "read/input.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <unistd.h>
#include <zstd.h>
#include <boost/iostreams/concepts.hpp>
#include <boost/iostreams/device/array.hpp>
#include <boost/iostreams/device/file_descriptor.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "error.hpp"

namespace roughcut {
namespace {

namespace streams = boost::iostreams;

constexpr std::streamsize buffer_bytes = 1 << 16;

/// Boost's own takes a file that is cut short for a whole one.
class ZstdDecompressor : public streams::multichar_input_filter {
 public:
  template <class Source>
  std::streamsize read(Source& source, char* text, std::streamsize count) {
    ZSTD_outBuffer output{text, static_cast<std::size_t>(count), 0};
    while (output.pos == 0) {
      if (input_.pos == input_.size) {
        input_ = {bytes_.data(),
                  static_cast<std::size_t>(
                      std::max<std::streamsize>(streams::read(source, bytes_.data(), buffer_bytes), 0)),
                  0};
      }
      if (input_.size == 0 && unfinished_ == 0) return -1;
      unfinished_ = ZSTD_decompressStream(context_.get(), &output, &input_);
      if (ZSTD_isError(unfinished_) != 0 || (input_.size == 0 && output.pos == 0))
        throw std::ios_base::failure("zstd");
    }
    return static_cast<std::streamsize>(output.pos);
  }

 private:
  std::shared_ptr<ZSTD_DCtx> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::vector<char> bytes_ = std::vector<char>(buffer_bytes);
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
  if (path != "-" && std::filesystem::is_directory(path, ignored)) {
    throw Error(ExitCode::no_input, "{} is a folder; name the files in it", path);
  }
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
  if (start.starts_with("BZh") && start.ends_with("1AY&SY")) return Compression::bzip2;
  if (start.starts_with("\xfd\x37zXZ")) return Compression::xz;
  if (start.starts_with("\x28\xb5\x2f\xfd") || start.starts_with("P*M\x18")) return Compression::zstd;
  return Compression::none;
}

void Input::hold(std::string bytes) {
  size_ = bytes.size();
  held_ = std::make_unique<std::string>(std::move(bytes));
  compression_ = Compression::none;
}

TextStream Input::open() const {
  auto chain = std::make_shared<streams::filtering_istreambuf>();
  if (compression_ == Compression::gzip)
    chain->push(streams::gzip_decompressor(15, buffer_bytes), buffer_bytes);
  if (compression_ == Compression::bzip2) chain->push(streams::bzip2_decompressor(), buffer_bytes);
  if (compression_ == Compression::xz) chain->push(streams::lzma_decompressor(), buffer_bytes);
  if (compression_ == Compression::zstd) chain->push(ZstdDecompressor(), buffer_bytes);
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
    }
    return text.size() - before;
  };
}

}  // namespace roughcut
