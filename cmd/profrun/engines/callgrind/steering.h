/* Carries out the requests of `profrun ctl`. Every request that is accepted gets an answer, and one that is past its
 * deadline is not carried out. */
#pragma once

#include "engines/callgrind/session.h"

/* Answers the requests that are waiting. */
void steering_answer_requests(Session *session);
