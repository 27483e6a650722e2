#include "ui/ledger/export_dialog.h"

#include "core/base/text.h"
#include "core/export/export_runs.h"
#include "ui/kit/banner.h"
#include "ui/kit/kit.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QProgressBar>
#include <QRegularExpression>

namespace ledgerdesk {

ExportDialog::ExportDialog(Session& session, const Filter& filter, QWidget* parent)
    : QDialog(parent), m_lane(session.ledger())
{
    setObjectName("exportDialog");
    setWindowTitle(tr("Export"));
    const qint64 expected = session.view() && !filter.looksForKeys() ? session.view()->matching.total.rows() : 0;
    QLineEdit* path = newField(tr("File"), "path");
    const QString stem =
        session.ledger().title().replace(QRegularExpression(R"([/\\\s])"), "-") + (filter.stuck ? "-stuck" : "");
    path->setText(QDir::home().filePath(stem + session.zone().format(session.now(), "-yyyy-MM-dd") + ".csv"));
    QPushButton* browse = newButton(tr("Choose…"), "browse");
    auto* reveal = new QCheckBox(tr("Reveal passwords, tokens and card numbers"));
    auto* message = new Banner("message");
    auto* progress = new QProgressBar;
    progress->setRange(0, expected > 0 ? 100 : 0);
    progress->hide();
    QPushButton* cancel = newButton(tr("Cancel"), "close");
    QPushButton* confirm = newButton(tr("Export"), "confirm", Look::Primary);
    confirm->setDefault(true);
    const QString what =
        expected > 0
            ? tr("Everything that matches the filter, about %1, with every column, as CSV.").arg(countedRuns(expected))
            : tr("Everything that matches the filter, with every column, as CSV.");
    setContent(
        this,
        column({newLabel(tr("Export runs"), Look::Title), newParagraph(what, Look::Muted), row({Grow{path}, browse}),
                reveal, message, progress, Stretch{}, row({Stretch{}, cancel, confirm})},
               10),
        {20, 16, 20, 16});
    resize(560, 250);

    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(browse, &QPushButton::clicked, this, [=, this] {
        auto* chooser = new QFileDialog(this, tr("Export to"), path->text(), tr("CSV (*.csv)"));
        chooser->setAcceptMode(QFileDialog::AcceptSave);
        chooser->setDefaultSuffix("csv");
        connect(chooser, &QFileDialog::fileSelected, this,
                [=, this](const QString& file) { path->setText(m_mayReplace = file); });
        present(chooser);
    });
    connect(confirm, &QPushButton::clicked, this, [=, this, zone = session.zone()] {
        const ExportRequest request{filter, path->text(), zone,
                                    reveal->isChecked() ? Secrets::Revealed : Secrets::Masked};
        if (QFileInfo::exists(request.path) && m_mayReplace != request.path) {
            return message->say(Banner::Tone::Warning, tr("That file exists."), tr("Replace it"), [=, this] {
                m_mayReplace = request.path;
                confirm->click();
            });
        }
        message->clear();
        progress->show();
        confirm->setEnabled(false);
        const auto showProgress = [=](qint64 written) {
            progress->setValue(static_cast<int>(written * 100 / std::max(expected, written + 1)));
        };
        m_lane.enqueue(
            this,
            [=](Job& job) {
                return exportRuns(job.store(), request,
                                  [&](qint64 written) { job.post([=] { showProgress(written); }); });
            },
            [=](const Result<qint64>& written) {
                progress->hide();
                confirm->setEnabled(true);
                confirm->setVisible(!written);
                if (!written)
                    return message->say(Banner::Tone::Error, written.error().message);
                message->say(Banner::Tone::Note, tr("Wrote %1 to %2.").arg(countedRuns(*written), request.path));
                cancel->setText(tr("Close"));
                cancel->setDefault(true);
            });
    });
}

} // namespace ledgerdesk
