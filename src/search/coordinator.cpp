#include "search/coordinator.hpp"

#include <exception>

#include "search/memo.hpp"
#include "version.hpp"

namespace roughcut {
namespace {

/// The first word of a message to the workers.
enum class Task { score, answer };

/// A request's place in the journal.
class Answers {
 public:
  Answers(Journal& journal, const Scorer::Traits& traits, const Request& request)
      : journal_(journal),
        extensions_(request.extensions),
        // An engine that scores apart may be asked in other batches on other ranks.
        batch_(traits.scores_apart ? 1 : extensions_.size()),
        // With a field more in a Score, earlier answers are passed over.
        base_(digest_of_base(request).with(traits.attributes, traits.rows, pack(Score()).size())) {
    if (traits.block_rows > 0) base_ = base_.with(traits.block_rows);
  }

  Bookmark recall() {
    Bookmark all;
    while (kept_ < extensions_.size()) {
      auto record = journal_.find(scores_key());
      const bool is_whole = record.has_value();
      if (!is_whole) record = journal_.find(bookmark_key());
      Bookmark part;
      if (record) unpack(*record, part);
      all.scores.insert(all.scores.end(), part.scores.begin(), part.scores.end());
      all.state = std::move(part.state);
      if (!is_whole) break;
      kept_ += batch_;
    }
    return all;
  }

  void keep(const Bookmark& all) {
    for (; kept_ + batch_ <= all.scores.size(); kept_ += batch_) {
      journal_.keep(scores_key(),
                    pack(Bookmark{{&all.scores[kept_], all.scores.data() + kept_ + batch_}, {}}));
      journal_.forget(bookmark_key());
      journal_.forget(Journal::within_request);
    }
    if (kept_ == all.scores.size() && all.state.empty()) return;
    journal_.keep(
        bookmark_key(),
        pack(Bookmark{{all.scores.data() + kept_, all.scores.data() + all.scores.size()}, all.state}));
  }

 private:
  Digest at_hand() const { return base_.with(std::span(extensions_).subspan(kept_, batch_)); }
  std::string scores_key() const { return Journal::key("scores", at_hand()); }
  /// Another release's engine may mean something else by its state.
  std::string bookmark_key() const {
    return Journal::key("bookmark", at_hand().with(std::string(version())));
  }

  Journal& journal_;
  const std::vector<Subset>& extensions_;
  /// How many extensions share a record.
  std::size_t batch_;
  Digest base_;
  std::size_t kept_ = 0;
};

/// The engine as the search sees it. A search is decided by its scores, so a resumed one makes the same
/// requests again, and gets the stored answers until they run out.
class Broadcaster : public Scorer {
 public:
  Broadcaster(const Run& run, Scorer& engine) : run_(run), journal_(run.journal), engine_(engine) {}

  Traits traits() const override {
    Traits traits = engine_.traits();
    // Guesses that the earlier run had no threads for are not stored.
    if (is_replaying_) traits.lookahead = 1;
    return traits;
  }

  std::vector<Score> score(const Request& request) override {
    std::optional<Answers> answers;
    if (journal_.keeps_records()) answers.emplace(journal_, engine_.traits(), request);
    Bookmark bookmark = answers ? answers->recall() : Bookmark();
    is_replaying_ = bookmark.scores.size() == request.extensions.size();
    if (is_replaying_) journal_.stop_if_asked();
    while (bookmark.scores.size() < request.extensions.size()) {
      on_all_ranks([&] { engine_.advance(request, bookmark); }, Task::score, request, bookmark);
      if (answers) answers->keep(bookmark);
      run_.safe_point();
    }
    return std::move(bookmark.scores);
  }

  Record ask(const Service& service, const Record& question) {
    const std::string key = Journal::key("answer", Digest().with(question));
    std::optional<Record> answer = journal_.find(key);
    if (answer) {
      journal_.stop_if_asked();
      return *answer;
    }
    on_all_ranks([&] { answer = service(question); }, Task::answer, question);
    journal_.keep(key, *answer);
    run_.safe_point();
    return *answer;
  }

 private:
  /// Tells the workers what to do, and does the coordinator's part.
  template <class... Message>
  void on_all_ranks(const std::function<void()>& work, const Message&... what) {
    if (run_.comm.size() > 1) {
      Record message = pack(what...);
      run_.comm.broadcast(message);
    }
    run_.monitor.work_alone(false);
    work();
    run_.monitor.work_alone(true);
  }

  const Run& run_;
  Journal& journal_;
  Scorer& engine_;
  bool is_replaying_ = false;
};

/// A worker's part. An empty message ends it.
void serve(const Run& run, Scorer& engine, const Service& service) {
  const Comm& comm = run.comm;
  Record message;
  for (comm.broadcast(message); !message.empty(); comm.broadcast(message)) {
    const auto body = std::span(message).subspan(1);
    try {
      if (static_cast<Task>(message.front()) == Task::answer) {
        Record question;
        unpack(body, question);
        service(question);
      } else {
        Request request;
        Bookmark bookmark;
        unpack(body, request, bookmark);
        engine.advance(request, bookmark);
      }
      run.safe_point();
    } catch (const Error&) {
      // A stop at a safe point. The coordinator has the same Error, and ends the search.
    }
  }
}

}  // namespace

void coordinate(const Run& run, Scorer& engine, const Service& service,
                const std::function<void(Scorer&, const Service&)>& search) {
  const Comm& comm = run.comm;
  std::exception_ptr failure;
  if (comm.is_coordinator()) {
    Broadcaster broadcaster(run, engine);
    run.monitor.work_alone(true);
    try {
      search(broadcaster, [&](const Record& question) { return broadcaster.ask(service, question); });
    } catch (const Error&) {
      failure = std::current_exception();
    }
    run.monitor.work_alone(false);
    if (engine.traits().scores_apart)
      run.monitor.expect({"search", static_cast<std::size_t>(engine.traits().attributes)});
    Record none;
    comm.broadcast(none);
  } else {
    serve(run, engine, service);
  }
  comm.together([&] {
    if (failure) std::rethrow_exception(failure);
  });
}

}  // namespace roughcut
