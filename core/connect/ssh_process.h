#pragma once

#include "core/base/descriptor.h"
#include "core/base/result.h"

#include <QProcessEnvironment>
#include <QTemporaryDir>

namespace ledgerdesk {

/// One ssh in the background, with a private folder. Both end with this object, or with the program however that ends.
class SshProcess {
public:
    SshProcess() = default;
    ~SshProcess();
    Q_DISABLE_COPY_MOVE(SshProcess)

    QString path(const QString& name) const { return m_folder.filePath(name); }
    Result<> start(const QStringList& arguments, const QProcessEnvironment& environment);
    bool isRunning();
    /// The last lines that it has printed since this was last asked.
    QString takeComplaint();

private:
    QTemporaryDir m_folder;
    Descriptor m_lifeline;
    pid_t m_process = 0;
    qint64 m_read = 0;
};

} // namespace ledgerdesk
