#include "core/model/rules/rules.h"
#include "tests/support/property.h"

namespace ledgerdesk {
namespace {

using enum Permission;
using Verdicts = std::array<Permission, 3>;

constexpr Instant now = instantAt(1'800'000'000'000);

ledgerdesk::Run runIn(State state, SignsOfLife signs = {now - 3h})
{
    return {.state = state, .signs = signs};
}

/// For release, mark done and mark failed.
Verdicts verdicts(const ledgerdesk::Run& run, const RuleContext& context = {now}, const Runs& siblings = {})
{
    Verdicts all{};
    for (const Action action : {Action::Release, Action::MarkDone, Action::MarkFailed}) {
        const Verdict verdict = judge(action, run, siblings, context);
        EXPECT_EQ(explain(verdict.reason).isEmpty(), verdict.permission == Allowed);
        all.at(static_cast<size_t>(action)) = verdict.permission;
    }
    return all;
}

TEST(Rules, PendingAndStuck)
{
    for (const SignsOfLife signs :
         {SignsOfLife{now - 15min - 1ms}, SignsOfLife{now - 3h, now - 1s}, SignsOfLife{std::nullopt, now - 1s}})
        EXPECT_EQ(verdicts(runIn(State::Pending, signs)), (Verdicts{Allowed, Allowed, Allowed}));
}

TEST(Rules, PendingAndNotStuck)
{
    for (const auto& [signs, reason] :
         {std::pair{SignsOfLife{now - 15min}, Reason::TooYoung},
          {SignsOfLife{now + 6h}, Reason::TooYoung},
          {SignsOfLife{now - 1min, now - 1s}, Reason::TooYoung},
          {SignsOfLife{now - 3h, now + 1s}, Reason::LeaseRunning},
          {SignsOfLife{}, Reason::AgeUnknown},
          {SignsOfLife{.lastSign = now - 3h, .unreadable = true}, Reason::AgeUnknown},
          {SignsOfLife{.lastSign = now - 3h, .holder = Holder::Alive}, Reason::HolderAlive}}) {
        EXPECT_EQ(verdicts(runIn(State::Pending, signs)), (Verdicts{ForcedOnly, ForcedOnly, ForcedOnly}));
        EXPECT_EQ(judge(Action::Release, runIn(State::Pending, signs), {}, {now}).reason, reason);
    }
}

TEST(Rules, Failed)
{
    for (const ReleaseBy blocking : {ReleaseBy::Delete, ReleaseBy::Queued}) {
        EXPECT_EQ(verdicts(runIn(State::Failed), {now, {}, blocking}), (Verdicts{Allowed, Allowed, Refused}));
        EXPECT_EQ(verdicts(runIn(State::Failed, {.holder = Holder::Alive}), {now, {}, blocking}),
                  (Verdicts{ForcedOnly, Allowed, Refused}));
    }
    for (const ReleaseBy free : {ReleaseBy::Failed, ReleaseBy::Unlock, ReleaseBy::Expire})
        EXPECT_EQ(verdicts(runIn(State::Failed), {now, {}, free}), (Verdicts{Refused, Allowed, Refused}));
}

TEST(Rules, Done)
{
    EXPECT_EQ(verdicts(runIn(State::Done)), (Verdicts{Refused, Refused, Refused}));
    EXPECT_EQ(verdicts(runIn(State::Done), {.now = now, .hasStates = false}), (Verdicts{ForcedOnly, Refused, Refused}));
}

TEST(Rules, QueuedAndOther)
{
    for (const State state : {State::Queued, State::Other, State::Duplicate})
        EXPECT_EQ(verdicts(runIn(state)), (Verdicts{Refused, Refused, Refused}));
}

TEST(Rules, RowsOfOneKeyAreJudgedTogether)
{
    const auto stuck = runIn(State::Pending);
    EXPECT_EQ(verdicts(stuck, {now}, {stuck, runIn(State::Failed), runIn(State::Duplicate)}),
              (Verdicts{Allowed, Allowed, Allowed}));
    EXPECT_EQ(verdicts(stuck, {now}, {stuck, runIn(State::Done)}), (Verdicts{Refused, Allowed, Refused}));
    EXPECT_EQ(verdicts(stuck, {now}, {runIn(State::Pending, {now - 1min})}), (Verdicts{Refused, Allowed, Refused}));
}

TEST(Rules, AThresholdBelowWhatHealthyRunsTakeIsAForce)
{
    const RuleContext hasty{now, {.set = 1min, .slowest = 10min}};
    EXPECT_EQ(verdicts(runIn(State::Pending, {now - 5min}), hasty), (Verdicts{ForcedOnly, ForcedOnly, ForcedOnly}));
    EXPECT_EQ(verdicts(runIn(State::Pending, {now - 21min}), hasty), (Verdicts{Allowed, Allowed, Allowed}));
    EXPECT_EQ(verdicts(runIn(State::Pending, {now - 5min}), {now, {.set = 1min, .slowest = 2s}}),
              (Verdicts{Allowed, Allowed, Allowed}));
}

TEST(Rules, TheThresholdIsAQuarterHourOrTwiceTheSlowRuns)
{
    const auto thresholdsOf = [](const DurationsByWorkflow& took) {
        Thresholds thresholds;
        thresholds.cover(took);
        return thresholds;
    };
    EXPECT_EQ(thresholdsOf({{"w", {{2s, 198}, {9h, 2}}}}).of("w").value(), 15min);
    EXPECT_EQ(thresholdsOf({{"w", {{2s, 198}, {9h, 2}, {40min, 1}}}}).of("w").value(), 80min);
    EXPECT_EQ(thresholdsOf({{"w", {{9h, 2}}}}).of("w").value(), 18h);
    EXPECT_EQ(thresholdsOf({{"w", {{1s, 1}, {9h, 1}}}}).of("w").healthy, std::nullopt);

    const Thresholds mixed = thresholdsOf({{"quick", {{1s, 1000}}}, {"slow", {{1h, 10}}}, {"rare", {{1s, 9}}}});
    EXPECT_EQ(mixed.of("quick").value(), 15min);
    for (const char* workflow : {"slow", "rare", "unseen"})
        EXPECT_EQ(mixed.of(workflow).value(), 2h) << workflow;
}

TEST(Rules, MarkFailedIsNeverEasierThanReleaseAndALaterSignNeverHelps)
{
    checkProperty(500, [] {
        const auto time = [] {
            return *rc::gen::arbitrary<bool>()
                       ? std::optional(now + 1min * *rc::gen::resize(100, rc::gen::inRange(-60, 20)))
                       : std::nullopt;
        };
        const auto any = [&] {
            return runIn(static_cast<State>(*rc::gen::resize(100, rc::gen::inRange(0, 6))), {time(), time()});
        };
        auto run = any();
        const Runs siblings(*rc::gen::inRange(0, 2), any());
        const Verdicts before = verdicts(run, {now}, siblings);
        RC_ASSERT(before[2] >= before[0]);
        if (run.signs.lastSign)
            *run.signs.lastSign += 10min;
        RC_ASSERT(verdicts(run, {now}, siblings)[0] >= before[0]);
    });
}

} // namespace
} // namespace ledgerdesk
