#include "embedded/Source.h"

using namespace llvm;

namespace warplint {

std::string PiecedText::text() const {
  std::string Whole;
  for (const Piece &One : Pieces)
    Whole += One.Text;
  return Whole;
}

std::string HostFile::nameOf(size_t Index) const {
  return Path + "#" + std::to_string(Index + 1) + ".cu";
}

} // namespace warplint
