#pragma once

#include "core/model/document.h"

namespace ledgerdesk {

/// Both take any thread, and a QGuiApplication for their fonts.
QByteArray htmlOf(const Document& document);
QByteArray pdfOf(const Document& document);

/// In the format that the path ends in. `compose` is called only once the file is known to be writable.
Result<> writeReport(const QString& path, const std::function<Result<Document>()>& compose,
                     const std::stop_token& stop);

} // namespace ledgerdesk
