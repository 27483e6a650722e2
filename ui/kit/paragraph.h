#pragma once

#include <QHash>
#include <QLabel>

namespace ledgerdesk {

/// Plain text that wraps. A word wider than the label, such as a long key, is broken where a QLabel would clip it.
class Paragraph : public QLabel {
public:
    Paragraph();

    int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QRect boundsAt(int width, Qt::TextFlag wrapping) const;
    bool overflows(int width) const { return boundsAt(width, Qt::TextWordWrap).width() > width; }

    /// Layouts ask again and again, and each answer takes laying the text out.
    mutable QHash<int, int> m_heights;
    mutable std::tuple<QString, QFont, QMargins> m_measured;
};

/// Lines of our own words, in which a name in Arabic or Hebrew neither turns the line round nor takes the figures that
/// follow it. For showing only, since it adds invisible marks.
QString keptLeftToRight(const QString& text);

} // namespace ledgerdesk
