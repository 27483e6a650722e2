#include "core/base/whole_file.h"

#include <QResource>

namespace ledgerdesk {

Result<std::unique_ptr<WholeFile>> WholeFile::create(const QString& path)
{
    auto file = std::make_unique<WholeFile>();
    file->m_file.setFileName(path);
    if (!file->m_file.open(QIODevice::WriteOnly))
        return fail(file->cannotWrite(file->m_file.errorString()));
    return file;
}

Result<> WholeFile::save(const QString& path, const QByteArray& content, const std::stop_token& stop)
{
    const std::unique_ptr<WholeFile> file = TRY(create(path));
    TRY(file->write(content));
    return file->commit(stop);
}

Result<> WholeFile::write(const QByteArray& bytes)
{
    if (m_file.write(bytes) != bytes.size())
        return fail(cannotWrite(m_file.errorString()));
    return {};
}

Result<> WholeFile::commit(const std::stop_token& stop)
{
    if (stop.stop_requested())
        return cancelled();
    // QSaveFile would commit what it failed to flush.
    if (!m_file.flush() || !m_file.commit())
        return fail(cannotWrite(m_file.errorString()));
    return {};
}

QString resourceText(const QString& path)
{
    return QString::fromUtf8(QResource(path).uncompressedData());
}

Error WholeFile::cannotWrite(const QString& cause) const
{
    return {Error::Kind::Failed, tr("Cannot write %1: %2.").arg(path(), cause)};
}

} // namespace ledgerdesk
