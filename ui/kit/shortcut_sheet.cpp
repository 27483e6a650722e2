#include "ui/kit/shortcut_sheet.h"

#include "core/base/text.h"
#include "ui/kit/kit.h"

#include <QAction>
#include <QGridLayout>
#include <QKeySequence>

namespace ledgerdesk {

void showShortcuts(QWidget* window)
{
    QList<std::pair<QString, QString>> lines;
    for (const QAction* action : window->findChildren<QAction*>()) {
        if (!action->shortcut().isEmpty())
            lines << std::pair{action->shortcut().toString(QKeySequence::NativeText),
                               action->iconText().remove(QChar(0x2026))};
    }
    lines << std::pair{tr("Ctrl+Tab"), tr("Next tab")} << std::pair{tr("Down"), tr("From the search to the runs")}
          << std::pair{tr("Esc"), tr("Clear the search, or close a dialog")}
          << std::pair{tr("Ctrl+A"), tr("Select every matching run")}
          << std::pair{tr("Ctrl+C"), tr("Copy the selected rows")}
          << std::pair{tr("Menu"), tr("The menu of the selected rows")};

    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(18);
    const int half = static_cast<int>(lines.size() + 1) / 2;
    for (int index = 0; index < lines.size(); ++index) {
        grid->addWidget(newLabel(lines[index].first, Look::Heading), index % half, index / half * 2, Qt::AlignRight);
        grid->addWidget(newLabel(lines[index].second), index % half, index / half * 2 + 1);
    }
    auto* sheet = new QDialog(window);
    sheet->setObjectName("shortcuts");
    sheet->setWindowTitle(tr("Keyboard shortcuts"));
    QPushButton* close = newButton(tr("Close"), "close");
    QObject::connect(close, &QPushButton::clicked, sheet, &QDialog::reject);
    setContent(sheet,
               column({newLabel(sheet->windowTitle(), Look::Title), grid,
                       row({Grow{newLabel(tr("Return never confirms a repair: Tab to its red button, and press Space."),
                                          Look::Muted)},
                            close})},
                      14),
               {20, 16, 20, 16});
    present(sheet);
}

} // namespace ledgerdesk
