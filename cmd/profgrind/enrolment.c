#include "profgrind/enrolment.h"

#include "profgrind/machine.h"

enum { MAX_ROWS = 1 << 20 };

static LIST(Enrolled) enrolled;

static UWord argument(UInt number)
{
    return number ? register_of(self->id, argument_register(number)) : 0;
}

static UWord word_at(Addr address)
{
    UWord word = 0;
    read_program(address, &word, sizeof word);
    return word;
}

/* The suite has not called the function yet, so no cached edge can bypass its new roles. */
static void make_test(Function *function)
{
    if (function->entry_roles && function->entry_roles->plan.at_entry)
        return;
    RoleSet *roles = allocate(sizeof *roles);
    *roles = function->entry_roles ? *function->entry_roles : (RoleSet){.words = allocate(plan.words * sizeof(Roles))};
    roles->plan.at_entry = STEP_BEGIN;
    roles->plan.at_exit = STEP_END;
    roles->is_event = roles->wakes_tool = roles->is_enrolled = true;
    function->entry_roles = roles;
}

static void enrol(Addr entry, Enrolled test)
{
    test.function = code_is_executable(entry) ? code_function_at(entry) : NULL;
    if (!test.function || test.function->entry != entry)
        return;
    make_test(test.function);
    APPEND(enrolled, test);
}

void enrolment_take(const Enrolment *enrolment, Function *taker)
{
    Addr group = argument(enrolment->group), rows = argument(enrolment->rows);
    UWord count = enrolment->count ? VG_MIN(argument(enrolment->count), MAX_ROWS) : 1;
    enrolled.count = enrolment->is_early ? enrolled.count : 0;
    if (!rows)
        enrol(enrolment->function ? argument(enrolment->function) : taker->entry,
              (Enrolled){.name = argument(enrolment->name), .group = group});
    for (Addr row = rows; rows && row < rows + count * enrolment->row_size; row += enrolment->row_size)
        enrol(word_at(row + sizeof(Addr)),
              (Enrolled){.name = word_at(row),
                         .group = group,
                         .state = enrolment->state_at ? word_at(row + enrolment->state_at) : 0});
}

/* One function may serve several tests. They are told apart by their order, and by their state pointers. */
const Enrolled *enrolment_find(const Function *function)
{
    Addr state = word_at(argument(1));
    Enrolled *best = NULL;
    UInt best_fit = 0;
    EACH (test, enrolled) {
        UInt fit = test->function == function ? 1 + 2 * !test->has_run + (test->state && test->state == state) : 0;
        if (fit > best_fit) {
            best = test;
            best_fit = fit;
        }
    }
    if (best)
        best->has_run = true;
    return best;
}
