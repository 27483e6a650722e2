#pragma once

#include "ui/kit/banner.h"

#include <QBoxLayout>
#include <QDialog>
#include <QFormLayout>
#include <QShowEvent>

class QLabel;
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
    void setAbout(const QString& about);
    /// For when there is nothing left to cancel.
    void offerToClose();
    /// At the left of the buttons.
    void addBesideButtons(QWidget* widget);

signals:
    void confirmed();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLabel* m_about;
    QFormLayout* m_form;
    Banner* m_message;
    QPushButton* m_close;
    QPushButton* m_confirm;
    QBoxLayout* m_buttons;
};

} // namespace ledgerdesk
