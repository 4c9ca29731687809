// GCC 12 sees an overlap that is not there in Boost's gzip writer.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wrestrict"
#endif

#include "write/text_writer.hpp"

#include <zstd.h>
#include <boost/iostreams/concepts.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>

#include <stdexcept>

#include "write/file_names.hpp"

namespace roughcut {
namespace {

namespace streams = boost::iostreams;

struct StringSink : streams::sink {
  std::string* text;

  std::streamsize write(const char* bytes, std::streamsize count) const {
    text->append(bytes, count);
    return count;
  }
};

/// Ends its frame with a checksum, which Boost's own filter cannot be asked to do.
class ZstdCompressor : public streams::multichar_output_filter {
 public:
  ZstdCompressor() {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  template <class Sink>
  std::streamsize write(Sink& sink, const char* text, std::streamsize count) {
    ZSTD_inBuffer input{text, static_cast<std::size_t>(count), 0};
    while (input.pos < input.size) compress(sink, input, ZSTD_e_continue);
    return count;
  }

  template <class Sink>
  void close(Sink& sink) {
    ZSTD_inBuffer nothing{};
    while (compress(sink, nothing, ZSTD_e_end)) continue;
  }

 private:
  /// Returns whether the library still holds bytes back.
  template <class Sink>
  bool compress(Sink& sink, ZSTD_inBuffer& input, ZSTD_EndDirective directive) {
    ZSTD_outBuffer output{bytes_.data(), bytes_.size(), 0};
    const std::size_t held = ZSTD_compressStream2(context_.get(), &output, &input, directive);
    if (ZSTD_isError(held) != 0) throw std::runtime_error(ZSTD_getErrorName(held));
    streams::write(sink, bytes_.data(), static_cast<std::streamsize>(output.pos));
    return held > 0;
  }

  std::shared_ptr<ZSTD_CCtx> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::string bytes_ = std::string(ZSTD_CStreamOutSize(), '\0');
};

}  // namespace

/// The chain ends in memory, since Boost would swallow a fault of the file while closing.
struct TextWriter::Chain {
  std::string output;
  streams::filtering_ostreambuf filters;
};

TextWriter::TextWriter(OutputFile& file) : file_(file), chain_(std::make_unique<Chain>()) {
  const std::string ending = compression_ending(file.name());
  if (ending == ".gz") chain_->filters.push(streams::gzip_compressor());
  if (ending == ".bz2") chain_->filters.push(streams::bzip2_compressor());
  if (ending == ".xz") chain_->filters.push(streams::lzma_compressor());
  if (ending == ".zst") chain_->filters.push(ZstdCompressor());
  chain_->filters.push(StringSink{{}, &chain_->output});
}

TextWriter::~TextWriter() = default;

void TextWriter::write(std::string_view text) {
  chain_->filters.sputn(text.data(), static_cast<std::streamsize>(text.size()));
  file_.write(chain_->output);
  chain_->output.clear();
}

void TextWriter::commit() {
  chain_->filters.pop();
  file_.write(chain_->output);
  file_.commit();
}

}  // namespace roughcut
