#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>
#include <QTreeWidget>

#include <functional>
#include <variant>

// Makers of the plain parts, so that all look alike and none reads a user's text as markup.
namespace ledgerdesk {

enum class Environment;

enum class Look { Plain, Muted, Title, Heading, Card, Primary, Danger, Quiet };

/// Sets a property that the style sheet reads, and restyles the widget.
void setStyleProperty(QWidget* widget, const char* name, const QVariant& value);
void setLook(QWidget* widget, Look look);

QLabel* newLabel(const QString& text = {}, Look look = Look::Plain, const char* name = "");
/// Wraps, and can be selected.
QLabel* newParagraph(const QString& text = {}, Look look = Look::Plain, const char* name = "");
/// Never the default button of its dialog.
QPushButton* newButton(const QString& text, const char* name, Look look = Look::Plain);
QLineEdit* newField(const QString& placeholder, const char* name);
/// Does not change when the wheel passes over it.
QComboBox* newChoice(const QString& accessibleName, const char* name);
QPlainTextEdit* newCodeView(const QString& accessibleName, const char* name);
/// As tall as its text, up to a point, with a button that copies it.
QWidget* newCopyableCode(const QString& code, const char* name);
QTreeWidget* newList(const QStringList& headings, const char* name);

QSplitter* newSplitter(Qt::Orientation orientation, QWidget* parent);
/// Names the environment in its colour; empty if it is unspecified.
QLabel* newEnvironmentBadge(Environment environment);

/// Hides a tab from the keyboard too.
void offerTab(QTabWidget* tabs, int index, bool offered);
/// Shows a dialog over its window without waiting for it, and deletes it once it is closed.
void present(QDialog* dialog);

/// The chosen name gets the suggestion's suffix if it has none.
void askWhereToSave(QWidget* parent, const QString& suggestion, const QString& nameFilter,
                    const std::function<void(const QString&)>& save);
/// As text that pastes into cells, and as a table for mail and documents. The first row is headings.
void copyTable(const QList<QStringList>& rows);

/// A tooltip is read as markup if it looks like any.
QString asToolTip(const QString& text);
/// In a menu, "&" marks the next letter.
QString asMenuText(const QString& text);

struct Stretch {};
struct Grow {
    QWidget* widget;
    int factor = 1;
};
using Part = std::variant<QWidget*, QLayout*, Grow, Stretch>;

QBoxLayout* row(std::initializer_list<Part> parts, int spacing = 8);
QBoxLayout* column(std::initializer_list<Part> parts, int spacing = 8);
void setContent(QWidget* widget, QLayout* layout, const QMargins& margins = {});
QWidget* widgetOf(QLayout* layout, const QMargins& margins = {});

template <class Enum>
void addChoice(QComboBox* box, const QString& text, Enum value)
{
    box->addItem(text, static_cast<int>(value));
}

template <class Enum>
void choose(QComboBox* box, Enum value)
{
    box->setCurrentIndex(box->findData(static_cast<int>(value)));
}

template <class Enum>
Enum chosen(const QComboBox* box)
{
    return static_cast<Enum>(box->currentData().toInt());
}

} // namespace ledgerdesk
