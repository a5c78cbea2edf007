// One self-contained page: the ranking, and then each function once. Its script
// only hides parts, to filter them or to show one kernel.
#include "output/Formats.h"
#include "output/Page.h"
#include "support/Files.h"
#include "support/Paths.h"

using namespace llvm;

namespace warplint {

Error writeHtml(raw_ostream &Out, const Report &Found, Sources &Text,
                size_t Most) {
  Expected<std::string> Style = readFile(resourcePath("report.css"));
  if (!Style)
    return Style.takeError();
  Expected<std::string> Script = readFile(resourcePath("report.js"));
  if (!Script)
    return Script.takeError();
  Out << "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">"
         "<meta name=\"viewport\" content=\"width=device-width\">"
         "<title>warplint report</title>\n<style>"
      << *Style << "</style>\n<script>" << *Script << "</script>\n";
  Page All(Out, Found, Text, Most);
  All.writeHeader();
  All.writeRanking();
  All.writeKernels();
  All.writeSources();
  Out << "</html>\n";
  return Error::success();
}

} // namespace warplint
