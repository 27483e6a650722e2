#pragma once

#include "core/session/session.h"

#include <QDialog>

namespace ledgerdesk {

/// Writes every run that matches a filter to a file, with progress and cancel.
class ExportDialog : public QDialog {
    Q_OBJECT
public:
    ExportDialog(Session& session, const Filter& filter, QWidget* parent);

private:
    Lane m_lane;
    QString m_mayReplace; ///< The path that the operator has agreed to overwrite.
};

} // namespace ledgerdesk
