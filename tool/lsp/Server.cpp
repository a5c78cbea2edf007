// One thread reads messages; another lints what is stale.
#include "lsp/Server.h"
#include "driver/Callers.h"
#include "lsp/Messages.h"
#include "lsp/Protocol.h"
#include "support/Paths.h"
#include "support/Sources.h"
#include "llvm/Support/LSP/Transport.h"
#include "llvm/Support/SaveAndRestore.h"
#include <condition_variable>
#include <thread>

using namespace llvm;
using json::Array;
using json::Object;

namespace warplint {
namespace {

/// Any parameters. LLVM's own types lack fields that are needed here.
struct Parameters {
  json::Value Raw = nullptr;

  template <typename T> T get(std::initializer_list<StringRef> Path) const {
    const json::Value *At = &Raw;
    for (StringRef Key : Path)
      At = At && At->getAsObject() ? At->getAsObject()->get(Key) : nullptr;
    T Result{};
    json::Path::Root Root;
    if (At)
      fromJSON(*At, Result, Root);
    return Result;
  }
  std::string uri() const { return get<std::string>({"textDocument", "uri"}); }
};

bool fromJSON(const json::Value &In, Parameters &Out, json::Path) {
  Out.Raw = In;
  return true;
}

using Reply = lsp::Callback<json::Value>;

/// A request that waits for a document's view.
struct Pending {
  json::Value Id;
  Reply Answer;
  unique_function<json::Value(DocumentView &)> Compute;
};

struct Document {
  std::string Path, Text;
  int64_t Version = 0;
  /// Zero if the view is up to date; else larger for a later change.
  uint64_t Stale = 0;
  std::unique_ptr<DocumentView> View;
  std::vector<Pending> Waiting;

  /// Null means that the view will not come.
  void answer(DocumentView *With) {
    for (Pending &Request : std::exchange(Waiting, {}))
      if (With)
        Request.Answer(Request.Compute(*With));
      else
        Request.Answer(make_error<lsp::LSPError>(
            "the document has changed", lsp::ErrorCode::ContentModified));
  }
};

class Server {
public:
  explicit Server(ServerOptions Given)
      : Options(std::move(Given)), Transport(stdin, outs()), Handler(Transport),
        Publish(Handler.outgoingNotification<json::Value>(
            "textDocument/publishDiagnostics")) {
    // Editors start the server for all of C++.
    if (Options.Planning.Others == HostFiles::Lint)
      Options.Planning.Others = HostFiles::Skip;
    Options.Running.ShowsProgress = false;
    Options.Running.Cancel = &Cancel;
    Handler.method("initialize", this, &Server::initialize);
    Handler.method("shutdown", this, &Server::shutDown);
    Handler.method("textDocument/codeAction", this, &Server::codeAction);
    Handler.method("textDocument/hover", this, &Server::hover);
    Handler.method("textDocument/inlayHint", this, &Server::inlayHint);
    Handler.notification("$/cancelRequest", this, &Server::cancelRequest);
    Handler.notification("textDocument/didOpen", this, &Server::open);
    Handler.notification("textDocument/didChange", this, &Server::change);
    Handler.notification("textDocument/didClose", this, &Server::close);
    Handler.notification("textDocument/didSave", this, &Server::refresh);
    Handler.notification("workspace/didChangeWatchedFiles", this,
                         &Server::refresh);
  }

  ExitStatus run() {
    std::thread Linter([&] { lintStale(); });
    while (std::optional<std::string> Body = readBody(stdin))
      if (!dispatch(std::move(*Body)))
        break;
    {
      const std::lock_guard Guard(Lock);
      Ending = Cancel = true;
    }
    Wake.notify_one();
    Linter.join();
    return WasShutDown ? Clean : Warned;
  }

private:
  /// False once the client has asked the server to exit.
  bool dispatch(std::string Body) {
    Incoming Next;
    if (Error Broken = decodeMessage(std::move(Body), Next)) {
      // The other thread writes only while it holds the lock.
      const std::lock_guard Guard(Lock);
      Transport.reply(Next.Id.value_or(nullptr), std::move(Broken));
      return true;
    }
    if (Next.Method.empty())
      return true;
    if (!Next.Id)
      return Handler.onNotify(Next.Method, std::move(Next.Parameters));
    CurrentId = *Next.Id;
    return Handler.onCall(Next.Method, std::move(Next.Parameters), CurrentId);
  }

  void cancelRequest(const Parameters &In) {
    const json::Value Id = In.get<Parameters>({"id"}).Raw;
    const std::lock_guard Guard(Lock);
    for (Document &Open : make_second_range(Documents)) {
      auto Request =
          find_if(Open.Waiting, [&](auto &One) { return One.Id == Id; });
      if (Request == Open.Waiting.end())
        continue;
      Request->Answer(make_error<lsp::LSPError>(
          "the request was cancelled", lsp::ErrorCode::RequestCancelled));
      Open.Waiting.erase(Request);
    }
  }

  void initialize(const Parameters &, Reply Answer) {
    constexpr int FullText = 1;
    Answer(
        Object{{"serverInfo",
                Object{{"name", "warplint"}, {"version", WARPLINT_VERSION}}},
               {"capabilities",
                Object{{"positionEncoding", "utf-16"},
                       {"textDocumentSync", Object{{"openClose", true},
                                                   {"change", FullText},
                                                   {"save", true}}},
                       {"codeActionProvider",
                        Object{{"codeActionKinds",
                                Array{"quickfix", "source.fixAll.warplint"}}}},
                       {"hoverProvider", true},
                       {"inlayHintProvider", true}}}});
  }

  void shutDown(const Parameters &, Reply Answer) {
    WasShutDown = true;
    Answer(nullptr);
  }

  /// Marks the document, and those that include it. The lock is held.
  void touch(const std::string &Uri, const std::string &Path) {
    for (auto &[Name, Other] : Documents)
      if (Other.View && Other.View->read(Path))
        Other.Stale = ++Clock;
    if (auto Own = Documents.find(Uri); Own != Documents.end()) {
      Own->second.Stale = ++Clock;
      Own->second.answer(nullptr);
    }
    Cancel = true;
    Wake.notify_one();
  }

  void open(const Parameters &In) {
    auto File = expectedToOptional(lsp::URIForFile::fromURI(In.uri()));
    if (!File)
      return;
    const std::lock_guard Guard(Lock);
    Document &Opened = Documents[In.uri()];
    Opened.Path = canonicalPath(File->file());
    Opened.Text = In.get<std::string>({"textDocument", "text"});
    Opened.Version = In.get<int64_t>({"textDocument", "version"});
    touch(In.uri(), Opened.Path);
  }

  void change(const Parameters &In) {
    const auto Changes = In.get<std::vector<Parameters>>({"contentChanges"});
    const std::lock_guard Guard(Lock);
    auto Found = Documents.find(In.uri());
    if (Found == Documents.end() || Changes.empty())
      return;
    const json::Value Text = Changes.back().get<Parameters>({"text"}).Raw;
    if (!Text.getAsString())
      return;
    Found->second.Text = *Text.getAsString();
    Found->second.Version = In.get<int64_t>({"textDocument", "version"});
    touch(In.uri(), Found->second.Path);
  }

  void close(const Parameters &In) {
    const std::lock_guard Guard(Lock);
    auto Closed = Documents.extract(In.uri());
    if (!Closed)
      return;
    Closed.mapped().answer(nullptr);
    touch(In.uri(), Closed.mapped().Path);
    Publish(Object{{"uri", In.uri()}, {"diagnostics", Array()}});
  }

  /// The database, a configuration or a header may have changed.
  void refresh(const Parameters &) {
    const std::lock_guard Guard(Lock);
    Refreshed = true;
    for (auto &Entry : Documents)
      Entry.second.Stale = std::max<uint64_t>(Entry.second.Stale, 1);
    Wake.notify_one();
  }

  /// Answers from the document's view, once that is up to date.
  void withView(const Parameters &In, Reply Answer,
                unique_function<json::Value(DocumentView &)> Compute) {
    const std::lock_guard Guard(Lock);
    auto Found = Documents.find(In.uri());
    if (Found == Documents.end())
      return Answer(nullptr);
    Found->second.Waiting.push_back(
        {CurrentId, std::move(Answer), std::move(Compute)});
    if (!Found->second.Stale)
      Found->second.answer(Found->second.View.get());
  }

  void codeAction(const Parameters &In, Reply Answer) {
    withView(In, std::move(Answer), [In](DocumentView &View) {
      return View.actions(
          In.get<lsp::Range>({"range"}),
          In.get<std::vector<std::string>>({"context", "only"}));
    });
  }

  void hover(const Parameters &In, Reply Answer) {
    withView(In, std::move(Answer), [In](DocumentView &View) {
      return View.hover(In.get<lsp::Position>({"position"}));
    });
  }

  void inlayHint(const Parameters &In, Reply Answer) {
    withView(In, std::move(Answer), [In](DocumentView &View) {
      return View.hints(In.get<lsp::Range>({"range"}));
    });
  }

  /// Plans anew each time, so that a changed database or baseline is seen at
  /// once.
  Expected<Report> lint(const std::string &Path, const Overlay &Texts) const {
    Expected<Plan> Work = makePlan(Path, Options.Planning, Texts);
    if (!Work)
      return Work.takeError();
    if (Work->Wanted.empty())
      return Report();
    Expected<Selector> Wanted = Selector::create(Options.Selecting);
    if (!Wanted)
      return Wanted.takeError();
    Wanted->noteChecks(*Work);
    for (Job &J : Work->Jobs)
      J.WantsConditions = true;
    Report Found =
        joined(runWithCallers(*Work, Options.Planning, Texts, Options.Running),
               Work->Refused);
    if (Error E = Wanted->select(Found, Texts))
      return E;
    return Found;
  }

  void lintStale() {
    std::unique_ptr<Subprocess> Standby;
    const SaveAndRestore Kept(Options.Running.Standby, &Standby);
    for (std::unique_lock Guard(Lock); !Ending;) {
      auto Next = max_element(Documents, [](const auto &A, const auto &B) {
        return A.second.Stale < B.second.Stale;
      });
      if (Next == Documents.end() || !Next->second.Stale) {
        Wake.wait(Guard);
        continue;
      }
      const std::string Uri = Next->first, Path = Next->second.Path;
      Overlay Texts;
      for (const auto &Entry : Documents)
        Texts[Entry.second.Path] = Entry.second.Text;
      // A first run is not cancelled, since it makes the precompiled header.
      Options.Running.Cancel = Next->second.View ? &Cancel : &Ending;
      Cancel = Refreshed = false;
      Guard.unlock();
      Report Found;
      if (Error E = lint(Path, Texts).moveInto(Found))
        Found = Report::failed(Path, toString(std::move(E)));
      Guard.lock();
      Next = Documents.find(Uri);
      if (Next == Documents.end() || (Cancel && Next->second.View))
        continue;
      Document &Done = Next->second;
      Done.View = std::make_unique<DocumentView>(Uri, Path, std::move(Found),
                                                 std::move(Texts));
      if (Cancel)
        continue;
      Done.Stale = Refreshed;
      Publish(Object{{"uri", Uri},
                     {"version", Done.Version},
                     {"diagnostics", Done.View->diagnostics()}});
      Done.answer(Done.View.get());
    }
  }

  ServerOptions Options;
  lsp::JSONTransport Transport;
  lsp::MessageHandler Handler;
  lsp::OutgoingNotification<json::Value> Publish;
  bool WasShutDown = false;
  /// That of the request which is being dispatched.
  json::Value CurrentId = nullptr;

  std::mutex Lock;
  std::condition_variable Wake;
  std::map<std::string, Document> Documents;
  uint64_t Clock = 1;
  /// Whether a file on disk may have changed since the current run began.
  bool Refreshed = false;
  std::atomic<bool> Cancel = false, Ending = false;
};

} // namespace

ExitStatus serve(ServerOptions Options) {
  return Server(std::move(Options)).run();
}

} // namespace warplint
