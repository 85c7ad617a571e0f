#include "profgrind/plan.h"

#include "profgrind/counts.h"

Plan plan;
static Int file;
static ULong length_read;
static LIST(const RoleSet *) role_sets;
static LIST(Object *) objects;

__attribute__((noreturn)) static void give_up_on_plan(void)
{
    give_up("its plan is cut short or damaged; is the disk under TMPDIR full?");
}

static void read_exactly(void *into, ULong length, ULong offset)
{
    SysRes result = VG_(pread)(file, into, (Int)length, (OffT)offset);
    if (sr_isError(result) || sr_Res(result) != length)
        give_up_on_plan();
}

static RecordHeader read_header(ULong offset)
{
    RecordHeader header;
    read_exactly(&header, sizeof header, offset);
    if (header.length % 8 || header.length > plan.board->plan_length - offset - sizeof header)
        give_up_on_plan();
    return header;
}

static void *read_content(ULong offset)
{
    RecordHeader header = read_header(offset);
    void *content = allocate(header.length);
    read_exactly(content, header.length, offset + sizeof header);
    if (record_checksum(&header, content) != header.checksum)
        give_up_on_plan();
    return content;
}

static void take_settings(const PlanSettings *settings)
{
    plan.settings = *settings;
    plan.regions = (const PlanRegion *)(settings + 1);
    plan.words = (settings->region_count + 63) / 64;
    plan.is_guest = plan.inherited.count && settings->following != FOLLOWS_ALL;
    if (plan.inherited.count) {
        plan.settings.begins_started = plan.settings.begins_collecting = true;
        plan.settings.may_rest = false;
    }
}

static void leave_out_regions(PlanRoles *planned)
{
    PlanRole *items = (PlanRole *)(planned + 1);
    for (UInt i = 0; i < planned->count; i++)
        items[i].roles &= IS_EXCLUDED;
    planned->duties &= MAKES_CONTEXT;
    planned->at_entry = planned->at_exit = STEP_NONE;
    planned->habits = 0;
    planned->enrolment = (Enrolment){0};
}

static void take_roles(PlanRoles *planned)
{
    if (plan.is_guest)
        leave_out_regions(planned);
    RoleSet *set = allocate(sizeof *set);
    *set = (RoleSet){.number = role_sets.count + 1,
                     .plan = *planned,
                     .items = (const PlanRole *)(planned + 1),
                     .words = allocate(plan.words * sizeof(Roles)),
                     .is_event = planned->duties || is_of_suite(planned)};
    for (const PlanRole *item = set->items; item < set->items + planned->count; item++) {
        Roles *word = &set->words[item->region / 64];
        ULong bit = 1ULL << item->region % 64;
        word->member |= item->roles & IS_MEMBER ? bit : 0;
        word->within |= item->roles & IS_WITHIN ? bit : 0;
        word->exclude |= item->roles & IS_EXCLUDED ? bit : 0;
        set->excludes |= (item->roles & IS_EXCLUDED) != 0;
        set->opens_with_helpers |= (item->roles & IS_MEMBER) && plan.regions[item->region].takes_helpers;
        set->is_event |= (item->roles & (IS_FROM | IS_TO)) != 0;
        set->wakes_tool |= item->roles != IS_MEMBER || !plan.regions[item->region].has_within;
    }
    set->wakes_tool |= set->is_event;
    APPEND(role_sets, set);
}

static void take_object(const char *path, ULong code_offset)
{
    Object *object = allocate(sizeof *object);
    *object = (Object){.number = objects.count + 1, .path = path, .code_offset = code_offset};
    APPEND(objects, object);
}

/* An object's PLAN_CODE record is large, so it is skipped here, and read only by a process that needs it. */
void plan_read_on(void)
{
    while (length_read < plan.board->plan_length) {
        RecordHeader header = read_header(length_read);
        void *content = header.kind == PLAN_CODE ? NULL : read_content(length_read);
        length_read += sizeof header + header.length;
        if (header.kind == PLAN_SETTINGS)
            take_settings(content);
        else if (header.kind == PLAN_MARKERS)
            plan.markers_path = content;
        else if (header.kind == PLAN_ROLES)
            take_roles(content);
        else if (header.kind == PLAN_OBJECT)
            take_object(content, length_read);
        else if (header.kind == PLAN_ORDER)
            APPEND(plan.orders, *(const PlanOrder *)content);
        else if (header.kind == PLAN_FILTER)
            APPEND(plan.filters, content);
    }
}

static Int open_file(const char *path, Int flags)
{
    Int fd = VG_(fd_open)(path, flags, 0);
    if (fd < 0)
        give_up("it cannot open %s; has the program changed its user or root folder?", path);
    return fd;
}

void *plan_map(const char *path, SizeT size)
{
    struct vg_stat status;
    Int fd = open_file(path, VKI_O_RDWR);
    if (VG_(fstat)(fd, &status) != 0 || status.size < (Long)size)
        give_up_on_plan();
    SysRes mapped = VG_(am_shared_mmap_file_float_valgrind)(VG_PGROUNDUP(size), VKI_PROT_READ | VKI_PROT_WRITE, fd, 0);
    VG_(close)(fd);
    if (sr_isError(mapped))
        give_up("it cannot map %s into memory; is memory limited, or does TMPDIR forbid shared mappings?", path);
    return (void *)sr_Res(mapped); /* NOLINT(performance-no-int-to-ptr) */
}

void plan_open(const char *folder)
{
    char path[VKI_PATH_MAX];
    VG_(snprintf)(path, sizeof path, "%s/" BOARD_FILE, folder);
    struct vg_stat status;
    plan.board =
        plan_map(path, board_size(!sr_isError(VG_(stat)(path, &status)) && status.size > (Long)board_size(false)));
    VG_(snprintf)(path, sizeof path, "%s/" PLAN_FILE, folder);
    file = VG_(safe_fd)(open_file(path, VKI_O_RDONLY));
    plan_read_on();
    if (!plan.regions)
        give_up_on_plan();
}

const RoleSet *plan_roles(ULong number)
{
    return number ? role_sets.items[number - 1] : NULL;
}

static Object *find_object(const char *path)
{
    plan_read_on();
    for (UInt i = 0; i < objects.count; i++)
        if (VG_(strcmp)(objects.items[i]->path, path) == 0)
            return objects.items[i];
    return NULL;
}

const Object *plan_object(const char *path)
{
    static const PlanCode no_code = {.runs_natively = true};
    static const Object unknown = {.code = &no_code};
    Object *object = find_object(path);
    if (!object || !object->code) {
        VG_(strcpy)(counts_add(ENTRY_WANTS_OBJECT, VG_(strlen)(path) + 1), path);
        counts_send();
    }
    for (; !object; object = find_object(path)) {

        if (plan.board->is_over)
            return &unknown;
        VG_(poll)(NULL, 0, 1);
    }
    if (!object->code) {
        object->code = read_content(object->code_offset);
        plan.has_rust |= object->code->is_rust;
        object->segments = (const PlanSegment *)(object->code + 1);
        object->ranges = (const PlanRange *)(object->segments + object->code->segment_count);
        object->fragments = (const PlanFragment *)(object->ranges + object->code->range_count);
    }
    return object;
}
