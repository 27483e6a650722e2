#pragma once

#include "core/base/descriptor.h"
#include "core/base/time.h"
#include "core/model/ssh_question.h"

#include <QProcessEnvironment>

// ssh puts each question to a new run of this program, its SSH_ASKPASS, which hands it to the run that started ssh.

namespace ledgerdesk {

/// Where the questions arrive.
class SshQuestions {
public:
    /// `path` must be in a folder that only this user can enter.
    explicit SshQuestions(QString path);

    /// For ssh.
    QProcessEnvironment environment() const;
    std::optional<SshQuestion> next(Duration patience);
    /// To the last one.
    void answer(const QString& text);

private:
    QString m_path;
    Descriptor m_listener;
    Descriptor m_asker;
};

/// If ssh started this run to ask something: hands it on, prints the answer, and returns the exit status.
std::optional<int> relaySshQuestion(int argc, char** argv);

} // namespace ledgerdesk
