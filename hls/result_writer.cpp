#include "kernels.hpp"

namespace optimsm {
namespace {

/// The length that a report claims, kept within its slot whatever the word holds.
unsigned report_words(const Word& first) {
#pragma HLS INLINE
  const ap_uint<protocol::report::kWords.width> field = first >> protocol::report::kWords.offset;
  const unsigned words = field.to_uint();
  if (words == 0) return 1;
  return words < protocol::kMaxReportWords ? words : protocol::kMaxReportWords;
}

}  // namespace
}  // namespace optimsm

void result_writer(hls::burst_maxi<Word> results, hls::stream<Word>& reports, unsigned slot) {
  // clang-format off
#pragma HLS INTERFACE mode=m_axi port=results bundle=gmem offset=slave max_write_burst_length=8 num_write_outstanding=2
#pragma HLS INTERFACE mode=axis port=reports
#pragma HLS INTERFACE mode=ap_ctrl_chain port=return
  // clang-format on
  using namespace optimsm;

  // The burst opens only once the report has begun, so that it never idles on the bus for a job.
  const Word first = reports.read();
  const unsigned words = report_words(first);
  results.write_request(static_cast<std::size_t>(slot) * protocol::kMaxReportWords, words);
  results.write(first);
  for (unsigned word = 1; word < words; ++word) {
#pragma HLS PIPELINE II = 1
    results.write(reports.read());
  }
  results.write_response();
}
