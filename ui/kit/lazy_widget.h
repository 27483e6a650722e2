#pragma once

#include <QShowEvent>
#include <QWidget>

#include <functional>

namespace ledgerdesk {

/// Holds the place of a widget that is made only once it is shown, so that opening a ledger does not pay for it.
class LazyWidget : public QWidget {
public:
    enum class Build {
        AtOnce,
        Soon, ///< In a turn of the event loop that it has to itself.
    };

    explicit LazyWidget(std::function<QWidget*(QWidget* place)> make, Build when = Build::AtOnce);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void build();

    std::function<QWidget*(QWidget* place)> m_make;
    Build m_when;
};

} // namespace ledgerdesk
