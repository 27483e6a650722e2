#include "core/base/lists.h"
#include "core/repair/apply.h"
#include "core/repair/plan_file.h"
#include "core/repair/plan_runs.h"
#include "core/repair/undo.h"
#include "tests/support/database.h"

namespace ledgerdesk {
namespace {

class Plans : public OnEachEngine {
protected:
    void SetUp() override
    {
        db.createLedger();
        db.add({{"charged"}, {"lost"}, {"\uFEFFo'neil \"x\"\n"}, {"live", "pending", 1min}, {"untouched"}});
        store = db.open();
    }

    QList<RunRef> refs(const QStringList& keys) const
    {
        return listOf(must(store->page({.filter = {.keys = keys}})),
                      [](const ledgerdesk::Run& run) { return refOf(run); });
    }

    Plan mixed() const
    {
        return must(planRepair(*store, {{Action::MarkDone, refs({"charged"})},
                                        {Action::Release, refs({"lost", "live", "\uFEFFo'neil \"x\"\n"})}}));
    }

    std::unique_ptr<Store> store;
};
INSTANTIATE_ON_EACH_ENGINE(Plans);

TEST_P(Plans, MayMixActionsAndAreAppliedAfterBeingReadBack)
{
    const Plan made = mixed();
    const Plan plan = must(parsePlan(planText(made)));
    EXPECT_TRUE(plan == made);
    EXPECT_THAT(plan.statement, testing::AllOf(Mentions("DELETE FROM"), Mentions("UPDATE")));

    const RepairResult result = must(applyPlan(*db.open(), plan, "after the outage"));
    EXPECT_EQ(result.count(Outcome::Kind::Changed), 3);
    EXPECT_EQ(db.status("charged") + ' ' + db.status("live") + ' ' + db.status("untouched"), "done pending pending");
    EXPECT_EQ(db.count("ledger"), 3);
    QMap<QString, Action> audited;
    for (const AuditEntry& entry : must(store->audit({.repair = result.repair})))
        audited[entry.key] = entry.repair.action;
    EXPECT_EQ(audited.value("charged", Action::Undo), Action::MarkDone);
    EXPECT_EQ(audited.value("lost", Action::Undo), Action::Release);

    const Plan undo = must(parsePlan(planText(must(planUndo(*store, result.repair, {})))));
    EXPECT_EQ(must(applyPlan(*store, undo, "a mistake")).count(Outcome::Kind::Changed), 3);
    EXPECT_EQ(db.count("ledger WHERE status = 'pending'"), 5);
}

TEST_P(Plans, ThatWereReadBackSkipWhatHasMoved)
{
    const QByteArray text = planText(mixed());
    db.run("UPDATE ledger SET status = 'done' WHERE idempotency_key = 'lost'");
    EXPECT_EQ(must(applyPlan(*store, must(parsePlan(text)), "late")).count(Outcome::Kind::Changed), 2);
    EXPECT_EQ(db.status("lost"), "done");
}

TEST_P(Plans, DoOneThingToARun)
{
    EXPECT_THAT(errorOf(planRepair(*store, {{Action::MarkDone, refs({"lost"})}, {Action::Release, refs({"lost"})}})),
                Mentions("only one thing"));
}

TEST_P(Plans, ThatAreDamagedOrNewerAreRefused)
{
    const QByteArray text = planText(mixed());
    const auto with = [&](const char* old, const char* other) {
        return errorOf(parsePlan(QByteArray(text).replace(old, other)));
    };
    EXPECT_THAT(errorOf(parsePlan(text.chopped(40))), Mentions("damaged"));
    EXPECT_THAT(with("\"release\"", "\"relase\""), Mentions("damaged"));
    EXPECT_THAT(with("\"verdict\"", "\"verdikt\""), Mentions("damaged"));
    EXPECT_THAT(with("\"format\": 1", "\"format\": 2"), Mentions("newer"));
}

} // namespace
} // namespace ledgerdesk
