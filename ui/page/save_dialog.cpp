#include "ui/page/save_dialog.h"

#include "core/base/text.h"
#include "ui/kit/banner.h"
#include "ui/kit/kit.h"

#include <QCheckBox>
#include <QDir>
#include <QFileInfo>
#include <QProgressBar>

namespace ledgerdesk {

namespace {

/// Where the last file went.
QString& lastFolder()
{
    static QString folder = QDir::homePath();
    return folder;
}

} // namespace

SaveDialog::SaveDialog(Scheduler& scheduler, FileToSave file, QWidget* parent)
    : FormDialog("saveDialog", file.title, file.about, tr("Save"), parent), m_file(std::move(file)), m_jobs(scheduler),
      m_path(newField(tr("File"), "path")), m_format(newChoice(tr("Format"), "format")),
      m_reveal(new QCheckBox(tr("Reveal passwords, tokens and card numbers"))), m_status(newLabel({}, Look::Muted)),
      m_progress(new QProgressBar)
{
    for (const auto& [suffix, label] : std::as_const(m_file.formats))
        m_format->addItem(label, suffix);
    m_path->setText(QDir(lastFolder()).filePath(m_file.stem + '.' + m_file.formats.first().first));
    m_progress->hide();
    m_progress->setFixedWidth(140);
    QPushButton* choose = newButton(tr("Choose…"), "browse");
    form().addRow(tr("File"), row({Grow{m_path}, choose}));
    form().addRow(tr("Format"), m_format);
    form().addRow(QString(), m_reveal);
    addBesideButtons(m_status);
    addBesideButtons(m_progress);

    connect(m_format, &QComboBox::activated, this, [this] {
        const QString path = m_path->text();
        m_path->setText((QFileInfo(path).suffix().isEmpty() ? path : path.section('.', 0, -2)) + '.' +
                        m_format->currentData().toString());
    });
    connect(m_path, &QLineEdit::textChanged, this, [this](const QString& path) {
        if (const int index = m_format->findData(QFileInfo(path).suffix().toLower()); index >= 0)
            m_format->setCurrentIndex(index);
    });
    connect(choose, &QPushButton::clicked, this, &SaveDialog::browse);
    connect(this, &FormDialog::confirmed, this, &SaveDialog::save);
}

void SaveDialog::browse()
{
    const QString suffix = m_format->currentData().toString();
    askWhereToSave(this, m_path->text(), QString("%1 (*.%2)").arg(m_format->currentText(), suffix),
                   [this](const QString& file) { m_path->setText(m_mayReplace = file); });
}

void SaveDialog::save()
{
    const QString typed =
        m_path->text().startsWith("~/") ? QDir::homePath() + m_path->text().sliced(1) : m_path->text();
    const QString path = QFileInfo(typed).suffix().isEmpty() ? typed + '.' + m_format->currentData().toString() : typed;
    if (QFileInfo::exists(path) && m_mayReplace != path) {
        return message().say(Banner::Tone::Warning, tr("That file exists."), tr("Replace it"), [this, path] {
            m_mayReplace = path;
            save();
        });
    }
    lastFolder() = QFileInfo(path).absolutePath();
    message().clear();
    m_progress->setRange(0, 0);
    m_progress->show();
    confirm().setEnabled(false);
    const auto showProgress = [this](const QString& text, double share) {
        m_status->setText(text);
        m_progress->setRange(0, share < 0 ? 0 : 100);
        m_progress->setValue(static_cast<int>(std::min(share, 1.0) * 100));
    };
    m_jobs.enqueue(
        this,
        [path, showProgress, write = m_file.write,
         secrets = m_reveal->isChecked() ? Secrets::Revealed : Secrets::Masked](Job& job) {
            return write(job, {path, secrets, [&](const QString& text, double share) {
                                   job.post([=] { showProgress(text, share); });
                               }});
        },
        [this](const Result<QString>& written) { finish(written); });
}

void SaveDialog::finish(const Result<QString>& written)
{
    m_progress->hide();
    m_status->clear();
    confirm().setEnabled(true);

    message().say(written ? Banner::Tone::Note : Banner::Tone::Error, written ? *written : written.error().message);
    if (written)
        offerToClose();
}

} // namespace ledgerdesk
