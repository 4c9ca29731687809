#include "coordinator.hpp"

#include <exception>

#include "rehearsal.hpp"
#include "version.hpp"

namespace roughcut {
namespace {

/// The first word of a message to the workers.
enum class Task { score, answer };

/// A request's place in the checkpoint.
class Answers {
 public:
  Answers(Checkpoint& checkpoint, const Scorer::Traits& traits, const Request& request)
      : checkpoint_(checkpoint),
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
      auto record = checkpoint_.find(scores_key());
      const bool is_whole = record.has_value();
      if (!is_whole) record = checkpoint_.find(bookmark_key());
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
      checkpoint_.keep(scores_key(),
                       pack(Bookmark{{&all.scores[kept_], all.scores.data() + kept_ + batch_}, {}}));
      checkpoint_.forget(bookmark_key());
      checkpoint_.forget(Journal::within_request);
    }
    if (kept_ == all.scores.size() && all.state.empty()) return;
    checkpoint_.keep(
        bookmark_key(),
        pack(Bookmark{{all.scores.data() + kept_, all.scores.data() + all.scores.size()}, all.state}));
  }

 private:
  Digest at_hand() const { return base_.with(std::span(extensions_).subspan(kept_, batch_)); }
  std::string scores_key() const { return Checkpoint::key("scores", at_hand()); }
  /// Another release's engine may mean something else by its state.
  std::string bookmark_key() const {
    return Checkpoint::key("bookmark", at_hand().with(std::string(version())));
  }

  Checkpoint& checkpoint_;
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
  Broadcaster(Job& job, Scorer& engine)
      : world_(job.world),
        checkpoint_(*job.checkpoint),
        engine_(engine),
        is_timed_(job.rehearsal != nullptr) {}

  /// Counted in a dry run.
  double seconds_in_engine = 0;

  Traits traits() const override {
    Traits traits = engine_.traits();
    // Guesses that the earlier run had no threads for are not stored.
    if (is_replaying_) traits.lookahead = 1;
    return traits;
  }

  std::vector<Score> score(const Request& request) override {
    std::optional<Answers> answers;
    if (checkpoint_.keeps_records()) answers.emplace(checkpoint_, engine_.traits(), request);
    Bookmark bookmark = answers ? answers->recall() : Bookmark();
    is_replaying_ = bookmark.scores.size() == request.extensions.size();
    if (is_replaying_) checkpoint_.stop_for(checkpoint_.reason());
    while (bookmark.scores.size() < request.extensions.size()) {
      on_all_ranks([&] { engine_.advance(request, bookmark); }, Task::score, request, bookmark);
      if (answers) answers->keep(bookmark);
      checkpoint_.stop_for(checkpoint_.agree());
    }
    return std::move(bookmark.scores);
  }

  Record ask(const Service& service, const Record& question) {
    const std::string key = Checkpoint::key("answer", Digest().with(question));
    std::optional<Record> answer = checkpoint_.find(key);
    if (answer) {
      checkpoint_.stop_for(checkpoint_.reason());
      return *answer;
    }
    on_all_ranks([&] { answer = service(question); }, Task::answer, question);
    checkpoint_.keep(key, *answer);
    checkpoint_.stop_for(checkpoint_.agree());
    return *answer;
  }

 private:
  /// Tells the workers what to do, and does the coordinator's part.
  template <class... Message>
  void on_all_ranks(const std::function<void()>& work, const Message&... what) {
    if (world_.size() > 1) {
      Record message = pack(what...);
      world_.broadcast(message);
    }
    if (is_timed_) seconds_in_engine -= cpu_seconds();
    work();
    if (is_timed_) seconds_in_engine += cpu_seconds();
  }

  const World& world_;
  Checkpoint& checkpoint_;
  Scorer& engine_;
  bool is_timed_;
  bool is_replaying_ = false;
};

/// A worker's part. An empty message ends it.
void serve(const World& world, Checkpoint& checkpoint, Scorer& engine, const Service& service) {
  Record message;
  for (world.broadcast(message); !message.empty(); world.broadcast(message)) {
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
      checkpoint.agree();
    } catch (const Error&) {
      // A stop at a safe point of the engine's own. The coordinator has the same Error, and ends the search.
    }
  }
}

}  // namespace

void coordinate(Job& job, Scorer& engine, const Service& service,
                const std::function<void(Scorer&, const Service&)>& search) {
  const World& world = job.world;
  Checkpoint& checkpoint = *job.checkpoint;
  std::exception_ptr failure;
  if (world.is_coordinator()) {
    Broadcaster broadcaster(job, engine);
    const double start = job.rehearsal != nullptr ? cpu_seconds() : 0;
    try {
      search(broadcaster, [&](const Record& question) { return broadcaster.ask(service, question); });
    } catch (const Error&) {
      failure = std::current_exception();
    }
    if (job.rehearsal != nullptr) {
      job.rehearsal->book_alone(cpu_seconds() - start - broadcaster.seconds_in_engine);
      if (engine.traits().scores_apart) job.rehearsal->most_cores["search"] = engine.traits().attributes;
    }
    Record none;
    world.broadcast(none);
  } else {
    serve(world, checkpoint, engine, service);
  }
  world.together([&] {
    if (failure) std::rethrow_exception(failure);
  });
}

}  // namespace roughcut
