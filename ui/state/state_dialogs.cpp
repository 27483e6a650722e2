#include "ui/state/state_dialogs.h"

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/model/entry_values.h"
#include "ui/kit/form_dialog.h"
#include "ui/kit/kit.h"

namespace ledgerdesk {

namespace {

void offer(FormDialog* dialog, const std::function<Result<RepairIntent>()>& intent, const TakeIntent& take)
{
    QObject::connect(dialog, &FormDialog::confirmed, dialog, [=] {
        const Result<RepairIntent> asked = intent();
        if (!asked)
            return dialog->message().say(Banner::Tone::Error, asked.error().message);
        dialog->accept();
        take(*asked);
    });
    present(dialog);
}

} // namespace

void askForValue(const Ledger& table, const Entry& entry, Secrets secrets, QWidget* parent, const TakeIntent& take)
{
    const bool isCursor = entry.kind == EntryKind::Cursor;
    auto* dialog =
        new FormDialog("valueDialog", (isCursor ? tr("Move %1") : tr("Edit %1")).arg(printable(elided(entry.key, 60))),
                       isCursor ? tr("The preview says whether items will be done again or skipped.")
                                : tr("It applies only if the value is still the one that you see."),
                       tr("Preview…"), parent);
    QPlainTextEdit* editor = newCodeView(tr("New value"), "newValue");
    editor->setReadOnly(false);
    editor->setTabChangesFocus(true);
    editor->setPlainText(isCursor ? positionIn(entry.shownValue(secrets)) : entry.shownValue(secrets));
    editor->setFixedHeight(isCursor ? 48 : 260);
    dialog->form().addRow(isCursor ? tr("Position") : tr("Value"), editor);

    if (isCursor)
        editor->selectAll();
    offer(
        dialog,
        [=]() -> Result<RepairIntent> {
            // toPlainText() would turn a no-break space in the value into a plain one.
            const QString typed = editor->document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
            TRY(withTyped(entry.kind, entry.value, typed, false));
            return RepairIntent{Action::Set, SetEntry{entry, typed}, table};
        },
        take);
}

void askForImport(const Ledger& ledger, const Entry& list, QWidget* parent, const TakeIntent& take)
{
    auto* dialog =
        new FormDialog("importDialog", tr("Import into %1").arg(printable(elided(ledger.title(), 60))),
                       tr("Each id becomes a done run. Its key must be exactly what the workflow will claim."),
                       tr("Preview…"), parent);
    QLineEdit* prefix = newField(tr("Only if keys have one, such as order:"), "prefix");
    dialog->form().addRow(tr("Before each id"), prefix);
    offer(dialog, [=] { return RepairIntent{Action::Import, ImportList{list, prefix->text()}}; }, take);
}

void askForPurge(const WorkflowData& workflowData, const std::optional<QString>& workflow, QWidget* parent,
                 const TakeIntent& take)
{
    auto* dialog = new FormDialog("purgeDialog",
                                  workflow ? tr("Clean up %1").arg(printable(elided(*workflow, 60))) : tr("Clean up"),
                                  tr("Losing a cursor, buffer, mapping or list of ids repeats or drops work, so those "
                                     "go only if you pick them. A clean-up can be undone."),
                                  tr("Preview…"), parent);
    QComboBox* tables = newChoice(tr("Table"), "purgeTable");
    for (qsizetype index = 0; index < workflowData.tables.size(); ++index) {
        if (workflowData.tables[index].kind != EntryTableShape::Kind::Locks)
            tables->insertItem(workflowData.tables[index].kind == EntryTableShape::Kind::Values ? 0 : tables->count(),
                               printable(workflowData.tables[index].ledger.title()), index);
    }
    tables->setCurrentIndex(0);
    QComboBox* kinds = newChoice(tr("What"), "purgeKind");
    kinds->addItem(tr("Expired cache entries, and traces"));
    for (const EntryKind kind : valuesOf<EntryKind>()) {
        if (isKeyValue(kind) || kind == EntryKind::IdMapping)
            addChoice(kinds, tr("Every %1").arg(labelOf(kind).toLower()), kind);
    }
    QLineEdit* age = newField({}, "olderThan");
    age->setText("30d");
    dialog->form().addRow(tr("In"), tables);
    dialog->form().addRow(tr("Remove"), kinds);
    dialog->form().addRow(tr("Older than"), age);
    offer(
        dialog,
        [=]() -> Result<RepairIntent> {
            const std::optional<Duration> olderThan = parseDuration(age->text().trimmed());
            if (!olderThan)
                return fail(tr("Give an age such as 30d or 12h."));
            const Purge purge{.olderThan = *olderThan,
                              .kinds = kinds->currentIndex() > 0 ? QList{chosen<EntryKind>(kinds)} : QList<EntryKind>(),
                              .workflow = workflow};
            return RepairIntent{Action::Remove, PurgeEntries{workflowData, purge},
                                workflowData.tables[tables->currentData().toInt()].ledger};
        },
        take);
}

} // namespace ledgerdesk
