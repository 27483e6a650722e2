#pragma once

#include "ui/kit/banner.h"

#include <QBoxLayout>
#include <QDialog>
#include <QFormLayout>
#include <QShowEvent>

class QPushButton;

namespace ledgerdesk {

/// A title, a few words, some fields and one thing to do.
class FormDialog : public QDialog {
    Q_OBJECT

public:
    FormDialog(const char* name, const QString& title, const QString& about, const QString& action, QWidget* parent);

    QFormLayout& form() { return *m_form; }
    Banner& message() { return *m_message; }
    QPushButton& confirm() { return *m_confirm; }
    /// At the left of the buttons.
    void addButton(QPushButton* button);

signals:
    void confirmed();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QFormLayout* m_form;
    Banner* m_message;
    QPushButton* m_confirm;
    QBoxLayout* m_buttons;
};

} // namespace ledgerdesk
