#include "ui/ledger/views_button.h"

#include "core/base/text.h"
#include "ui/kit/form_dialog.h"
#include "ui/kit/kit.h"

#include <QMenu>
#include <QToolTip>

namespace ledgerdesk {

ViewsButton::ViewsButton(Session& session, RunsPage& runs)
    : QPushButton(tr("Views")), m_session(session), m_runs(runs), m_menu(new QMenu(this))
{
    setObjectName("views");
    setProperty("hasMenu", true);
    setMenu(m_menu);
    connect(m_menu, &QMenu::aboutToShow, this, &ViewsButton::fillMenu);
}

void ViewsButton::fillMenu()
{
    qDeleteAll(m_menu->findChildren<QMenu*>());
    m_menu->clear();
    const QList<SavedView> views = viewsOf(m_session.ledger());
    for (const SavedView& view : views) {
        m_menu->addAction(asMenuText(view.name), this, [this, view] {
            m_session.setFilter(view.filter);
            if (view.span)
                m_session.setSpan(view.span);
            m_runs.setOrder(view.order);
            emit shown();
        });
    }
    m_menu->addSeparator();
    m_menu->addAction(tr("&Save this view…"), this, &ViewsButton::askForName);
    QMenu* forget = m_menu->addMenu(tr("&Forget"));
    forget->setEnabled(!views.isEmpty());
    for (const SavedView& view : views) {
        forget->addAction(asMenuText(view.name), this, [this, view] {
            QList<SavedView> kept = viewsOf(m_session.ledger());
            kept.removeAll(view);
            if (const Result<> saved = saveViews(m_session.ledger(), kept); !saved)
                QToolTip::showText(mapToGlobal(rect().bottomLeft()), asToolTip(saved.error().message), this);
        });
    }
}

void ViewsButton::askForName()
{
    auto* dialog = new FormDialog("viewDialog", tr("Save this view"),
                                  tr("Its filter, range and order. A view of the same name is replaced."), tr("Save"),
                                  parentWidget());
    QLineEdit* name = newField({}, "viewName");
    name->setMaxLength(80);
    name->setText(printable(describe(m_session.filter()).join(", ")));
    name->selectAll();
    dialog->form().addRow(tr("Name"), name);
    connect(dialog, &FormDialog::confirmed, this, [this, dialog, name] {
        const SavedView view{name->text().trimmed(), m_session.filter(), m_session.span(), m_runs.runList().order()};
        QList<SavedView> views = viewsOf(m_session.ledger());
        views.removeIf([&](const SavedView& other) { return other.name == view.name; });
        const Result<> saved =
            view.name.isEmpty() ? fail(tr("Give it a name.")) : saveViews(m_session.ledger(), views << view);
        saved ? dialog->accept() : dialog->message().say(Banner::Tone::Error, saved.error().message);
    });
    present(dialog);
}

} // namespace ledgerdesk
