#include "core/backends/backends.h"

#include "core/backends/redis/redis_backend.h"
#include "core/backends/sql/sql_backend.h"

namespace ledgerdesk {

const Backend& backendFor(Engine engine)
{
    return engine == Engine::Redis ? redisBackend() : sqlBackend();
}

} // namespace ledgerdesk
