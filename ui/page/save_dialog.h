#pragma once

#include "core/service/scheduler.h"
#include "ui/kit/form_dialog.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QProgressBar;

namespace ledgerdesk {

/// Something to be written to a file.
struct FileToSave {
    struct Request {
        QString path;
        Secrets secrets = Secrets::Masked;
        /// May be called on the job's threads. A share below zero is unknown.
        std::function<void(const QString& text, double share)> progress;
    };

    QString title;
    QString about;
    QString stem;                               ///< Of the file's name.
    QList<std::pair<QString, QString>> formats; ///< Suffix and label.
    /// Returns what to say once it is written.
    std::function<Result<QString>(Job&, const Request&)> write;
};

/// Asks where and in which format, then writes with progress and cancel.
class SaveDialog : public FormDialog {
    Q_OBJECT

public:
    SaveDialog(Scheduler& scheduler, FileToSave file, QWidget* parent);

private:
    void browse();
    void save();
    void finish(const Result<QString>& written);

    FileToSave m_file;
    JobQueue m_jobs;
    QLineEdit* m_path;
    QComboBox* m_format;
    QCheckBox* m_reveal;
    QLabel* m_status;
    QProgressBar* m_progress;
    QString m_mayReplace; ///< The path that the operator has agreed to overwrite.
};

} // namespace ledgerdesk
