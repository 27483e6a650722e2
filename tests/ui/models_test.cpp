#include "tests/support/property.h"
#include "ui/kit/paragraph.h"
#include "ui/repairs/history_model.h"
#include "ui/repairs/step_model.h"
#include "ui/runs/run_model.h"

#include <QAbstractItemModelTester>

namespace ledgerdesk {
namespace {

constexpr auto fatal = QAbstractItemModelTester::FailureReportingMode::Fatal;

TEST(Models, TakeNewListsByDifference)
{
    checkProperty(60, [] {
        RunModel runs;
        HistoryModel history;
        const QAbstractItemModelTester runTester(&runs, fatal);
        const QAbstractItemModelTester historyTester(&history, fatal);
        for (const std::set<int>& numbers : *rc::gen::container<std::vector<std::set<int>>>(
                 4, rc::gen::container<std::set<int>>(rc::gen::inRange(0, 200)))) {
            QMap<int, QPersistentModelIndex> held;
            for (int row = 0; row < runs.rowCount(); ++row)
                held[runs.items()[row].key().toInt()] = runs.index(row, RunModel::KeySection);
            Runs items;
            History entries;
            for (const int number : numbers) {
                items << ledgerdesk::Run{.keyCells = {Cell::ofInteger(number)}};
                entries << HistoryEntry{{.number = number}};
            }
            runs.setItems(items);
            history.setItems(entries);
            RC_ASSERT(runs.items() == items);
            RC_ASSERT(history.rowCount() == items.size());
            for (const int number : held.keys())
                RC_ASSERT(held[number].data().toString() ==
                          (numbers.contains(number) ? QString::number(number) : QString()));
        }
    });
}

TEST(Paragraphs, BreakALongKeyAndKeepALineInOrder)
{
    Paragraph paragraph;
    paragraph.setText("ORD-1");
    const int oneLine = paragraph.heightForWidth(200);
    paragraph.setText(QString(120, 'W'));
    EXPECT_GT(paragraph.heightForWidth(200), oneLine * 4);

    const QString line = "إرسال الفاتورة: 1 stuck";
    EXPECT_TRUE(line.isRightToLeft());
    EXPECT_EQ(keptLeftToRight(line), "\u200eإرسال الفاتورة\u200e: 1 stuck");
    EXPECT_EQ(keptLeftToRight("orders: 1 stuck"), "orders: 1 stuck");
}

TEST(Models, ShowUsersTextAsText)
{
    RunModel model;
    model.setItems({{.keyCells = {Cell::ofText("<img src=x>\n")}}});
    EXPECT_EQ(model.index(0, RunModel::KeySection).data().toString(), "<img src=x>\\n");
    EXPECT_THAT(model.index(0, RunModel::KeySection).data(Qt::ToolTipRole).toString(), Mentions("&lt;img"));
}

TEST(Models, GroupAPlanByVerdictAndThenByOutcome)
{
    Plan plan;
    for (int i = 0; i < 450; ++i)
        plan.steps << Step{.run = {{}, {Cell::ofInteger(i)}},
                           .verdict = i < 2 ? Verdict{Permission::Refused, Reason::AlreadyDone} : Verdict()};
    StepModel model;
    const QAbstractItemModelTester tester(&model, fatal);
    model.show(plan);
    while (model.canFetchMore(model.index(0, 0)))
        model.fetchMore(model.index(0, 0));
    EXPECT_EQ(model.rowCount(model.index(0, 0)), 448);
    EXPECT_THAT(model.index(1, 0).data().toString(), Mentions("Refused: 2 runs. It is done."));
    RepairResult report{"r", QList<Outcome>(450)};
    report.outcomes[7].kind = Outcome::Kind::Changed;
    model.show(plan, report);
    EXPECT_EQ(model.index(0, 0, model.index(0, 0)).data().toString(), "7");
    EXPECT_EQ(model.asText().count('\n'), 450);
}

} // namespace
} // namespace ledgerdesk
