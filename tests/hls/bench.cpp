// Calls the HLS kernels as a file of cases says, and compares what they give. It keeps to C++14 and
// to what Vitis's headers offer, so that Vitis's C simulation can run it too.
//
// A case is a kernel's name and four lists: its 32-bit arguments, its memory, the words on its
// stream, and the words expected (on its stream from a reader, in memory from the writer). A list
// is a count and then so many values. Every number is hexadecimal.
#include <cstdint>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "kernels.hpp"

namespace {

using Words = std::vector<Word>;

Words read_list(std::istream& file) {
  std::size_t count = 0;
  file >> std::hex >> count;
  Words words(count);
  for (Word& word : words) {
    std::string digits;
    file >> digits;
    word = 0;
    for (std::size_t end = digits.size(), shift = 0; end > 0; shift += 64) {
      const std::size_t begin = end > 16 ? end - 16 : 0;
      word |= Word(std::stoull(digits.substr(begin, end - begin), nullptr, 16)) << shift;
      end = begin;
    }
  }
  return words;
}

Words run(const std::string& kernel, const Words& arguments, Words memory, const Words& streamed) {
  const auto at = [&](std::size_t i) { return arguments.at(i).to_uint(); };
  hls::stream<Word> stream;
  for (const Word& word : streamed) stream.write(word);

  Words result;
  if (kernel == "point_reader") {
    point_reader(memory.data(), stream, at(0), at(1), at(2), at(3), at(4), at(5), at(6));
  } else if (kernel == "scalar_reader") {
    scalar_reader(memory.data(), stream, at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7),
                  at(8), at(9), at(10));
  } else {
    result_writer(memory.data(), stream, at(0));
    result = memory;
  }
  while (!stream.empty()) result.push_back(stream.read());
  return result;
}

}  // namespace

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape): that fails the test too
  std::ifstream file(count == 2 ? words[1] : "");
  unsigned cases = 0;
  for (std::string kernel; file >> kernel; ++cases) {
    const Words arguments = read_list(file);
    const Words memory = read_list(file);
    const Words streamed = read_list(file);
    const Words expected = read_list(file);
    const Words result = run(kernel, arguments, memory, streamed);
    if (result == expected) continue;
    std::size_t word = 0;
    while (word < result.size() && word < expected.size() && result[word] == expected[word]) ++word;
    std::cout << "case " << cases << " of " << kernel << " differs from word " << word << '\n';
    return 1;
  }
  std::cout << cases << " cases pass\n";
  return cases > 0 ? 0 : 1;
}
