// GCC 12 sees an overlap that is not there in Boost's gzip writer.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wrestrict"
#endif

#include "write/text_writer.hpp"

#include <boost/iostreams/concepts.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filter/zstd.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>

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
  if (ending == ".zst") chain_->filters.push(streams::zstd_compressor());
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
