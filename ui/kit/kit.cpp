#include "ui/kit/kit.h"

#include "core/base/csv.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "ui/kit/paragraph.h"
#include "ui/kit/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QFileInfo>
#include <QFontDatabase>
#include <QHeaderView>
#include <QMimeData>
#include <QStyle>
#include <QWheelEvent>

namespace ledgerdesk {

namespace {

class SteadyComboBox : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

QBoxLayout* boxOf(QBoxLayout::Direction direction, std::initializer_list<Part> parts, int spacing)
{
    auto* box = new QBoxLayout(direction);
    box->setSpacing(spacing);
    for (const Part& part : parts) {
        if (const auto* widget = std::get_if<QWidget*>(&part))
            box->addWidget(*widget);
        else if (const auto* layout = std::get_if<QLayout*>(&part))
            box->addLayout(*layout);
        else if (const auto* grow = std::get_if<Grow>(&part))
            box->addWidget(grow->widget, grow->factor);
        else
            box->addStretch(1);
    }
    return box;
}

QLabel* filled(QLabel* label, const QString& text, Look look, const char* name)
{
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setObjectName(name);
    setLook(label, look);
    return label;
}

} // namespace

void setStyleProperty(QWidget* widget, const char* name, const QVariant& value)
{
    if (widget->property(name) == value)
        return;
    widget->setProperty(name, value);
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
    }
}

void setLook(QWidget* widget, Look look)
{
    constexpr std::array names{"plain", "muted", "title", "heading", "card", "primary", "danger", "quiet"};
    setStyleProperty(widget, "look", names.at(static_cast<size_t>(look)));
}

QLabel* newLabel(const QString& text, Look look, const char* name)
{
    return filled(new QLabel, text, look, name);
}

QLabel* newParagraph(const QString& text, Look look, const char* name)
{
    return filled(new Paragraph, text, look, name);
}

QPushButton* newButton(const QString& text, const char* name, Look look)
{
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    setLook(button, look);
    return button;
}

QLineEdit* newField(const QString& placeholder, const char* name)
{
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setPlaceholderText(placeholder);
    field->setAccessibleName(placeholder);
    return field;
}

QComboBox* newChoice(const QString& accessibleName, const char* name)
{
    auto* box = new SteadyComboBox;
    box->setObjectName(name);
    box->setAccessibleName(accessibleName);
    box->setMaxVisibleItems(20);
    return box;
}

QPlainTextEdit* newCodeView(const QString& accessibleName, const char* name)
{
    auto* view = new QPlainTextEdit;
    view->setAccessibleName(accessibleName);
    view->setObjectName(name);
    view->setReadOnly(true);
    view->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(view->font().pointSizeF() - 0.5);
    view->setFont(font);
    view->document()->setDocumentMargin(8);
    return view;
}

QWidget* newCopyableCode(const QString& code, const char* name)
{
    QPlainTextEdit* view = newCodeView(tr("SQL"), name);
    setLook(view, Look::Quiet);
    view->setPlainText(code);
    const qsizetype lines = std::min<qsizetype>(code.count('\n') + (code.size() > 90 ? 2 : 1), 18);
    view->setFixedHeight(static_cast<int>(lines) * view->fontMetrics().lineSpacing() + 22);
    QPushButton* copy = newButton(tr("Copy"), "copyCode");
    QObject::connect(copy, &QPushButton::clicked, copy, [code] { QApplication::clipboard()->setText(code); });
    return widgetOf(row({Grow{view}, column({copy, Stretch{}})}));
}

QTreeWidget* newList(const QStringList& headings, const char* name)
{
    auto* list = new QTreeWidget;
    list->setObjectName(name);
    list->setHeaderLabels(headings);
    list->setAccessibleName(headings.join(", "));
    list->setRootIsDecorated(false);
    list->setUniformRowHeights(true);
    list->header()->setSectionsMovable(false);
    return list;
}

QSplitter* newSplitter(Qt::Orientation orientation, QWidget* parent)
{
    auto* splitter = new QSplitter(orientation, parent);
    splitter->setHandleWidth(10);
    splitter->setChildrenCollapsible(false);

    return splitter;
}

QLabel* newEnvironmentBadge(Environment environment)
{
    QLabel* badge = newLabel({}, Look::Heading, "environment");
    if (environment != Environment::Unspecified) {
        badge->setText(nameOf(environment));
        badge->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        badge->setProperty("environment", nameOf(environment));
    }
    return badge;
}

void offerTab(QTabWidget* tabs, int index, bool offered)
{
    tabs->setTabEnabled(index, offered);
    tabs->setTabVisible(index, offered);
}

void present(QDialog* dialog)
{
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

void askWhereToSave(QWidget* parent, const QString& suggestion, const QString& nameFilter,
                    const std::function<void(const QString&)>& save)
{
    auto* chooser = new QFileDialog(parent, tr("Save as"), suggestion, nameFilter);
    chooser->setAcceptMode(QFileDialog::AcceptSave);
    chooser->setDefaultSuffix(QFileInfo(suggestion).suffix());
    QObject::connect(chooser, &QFileDialog::fileSelected, parent, save);
    present(chooser);
}

void copyTable(const QList<QStringList>& rows)
{
    QString html = "<meta charset=\"utf-8\"><table>";
    for (const QStringList& cells : rows) {
        html += "<tr>";
        for (const QString& cell : cells)
            html += (readsAsFormula(cell) ? "<td>'" : "<td>") + cell.toHtmlEscaped() + "</td>";
        html += "</tr>";
    }
    auto* content = new QMimeData;
    content->setText(tabSeparated(rows));
    content->setHtml(html + "</table>");
    QApplication::clipboard()->setMimeData(content);
}

QString asMenuText(const QString& text)
{
    return printable(elided(text, 80)).replace('&', "&&");
}

QString asToolTip(const QString& text)
{
    return text.isEmpty() ? QString()
                          : "<p style='white-space: pre-wrap'>" + elided(text, 1000).toHtmlEscaped() + "</p>";
}

QBoxLayout* row(std::initializer_list<Part> parts, int spacing)
{
    return boxOf(QBoxLayout::LeftToRight, parts, spacing);
}

QBoxLayout* column(std::initializer_list<Part> parts, int spacing)
{
    return boxOf(QBoxLayout::TopToBottom, parts, spacing);
}

void setContent(QWidget* widget, QLayout* layout, const QMargins& margins)
{
    layout->setContentsMargins(margins);
    widget->setLayout(layout);
}

QWidget* widgetOf(QLayout* layout, const QMargins& margins)
{
    auto* widget = new QWidget;
    setContent(widget, layout, margins);
    return widget;
}

} // namespace ledgerdesk
