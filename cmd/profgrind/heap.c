#include "profgrind/heap.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_poolalloc.h"

#include "profgrind/counts.h"
#include "profgrind/paths.h"

/* The live bytes of one origin's blocks in one pool. */
typedef struct Holding {
    struct Pool *pool;
    struct Origin *origin;
    const Account *account;
    Long bytes;
    Long at_peak; /* valid if `peaks` equals the pool's; otherwise `bytes` has not changed since the peak */
    ULong peaks;
    bool is_listed;
    struct Holding *next;
} Holding;

typedef struct Pool {
    Long bytes, peak;
    ULong peaks;       /* how many times the peak has risen */
    ULong first_block; /* blocks with lower numbers are not in the pool */
    Holding *holdings;
} Pool;

/* Whether helpers count is known only later, so there is one pool without them and one with them. */
typedef struct {
    Pool sure, with_helpers;
    bool counts_helper, drops_helper;
} RegionHeap;

typedef struct Origin {
    struct OriginKey {
        Path *path; /* ends with the call of the allocator */
        const Ambient *ambient;
    } key;
    const Scope *scope;
    Long bytes, blocks; /* not yet charged */
    struct Origin *next_uncharged;
    Holding *holdings, *end;
} Origin;

/* The first two fields are those of a VgHashNode. */
struct HeapBlock {
    HeapBlock *next;
    UWord key;
    Origin *origin;
    ULong size, number;
};

static Table origins = {"stacks that allocate", sizeof(struct OriginKey), sizeof(Origin), NULL, 0, 0};
static RegionHeap *heaps;
static Origin *uncharged;
static VgHashTable *blocks;
static PoolAlloc *spare_blocks;
static ULong blocks_made;

void heap_init(void)
{
    enum { BLOCKS_AT_ONCE = 4096 };
    heaps = allocate(plan.settings.region_count * sizeof *heaps);
    blocks = VG_(HT_construct)("profgrind.blocks");
    spare_blocks = VG_(newPA)(sizeof(HeapBlock), BLOCKS_AT_ONCE, VG_(malloc), "profgrind.blocks", VG_(free));
    paths_init();
}

static void add_holdings(Origin *origin)
{
    const Scope *scope = origin->scope;
    origin->end = origin->holdings = allocate(2UL * scope->counting * sizeof(Holding));
    for (UInt i = 0; i < scope->counting; i++) {
        const Account *account = scope->accounts[i];
        RegionHeap *heap = &heaps[account->region];
        if (!account->is_tentative)
            *origin->end++ = (Holding){&heap->sure, origin, .account = account};
        if (plan.regions[account->region].takes_helpers)
            *origin->end++ = (Holding){&heap->with_helpers, origin, .account = account};
    }
}

static Origin *origin_at(const Frame *frame)
{
    Path *path = path_to(frame);
    Origin *origin = path->last_use;
    if (origin && origin->key.ambient == self->ambient)
        return origin;
    bool is_new;
    origin = path->last_use = table_put(&origins, &(struct OriginKey){path, self->ambient}, &is_new);
    if (is_new) {
        origin->scope = scope_of(frame_node(frame)->key.scope->key.state, self->ambient);
        add_holdings(origin);
    }
    return origin;
}

static void change(Holding *holding, Long bytes)
{
    Pool *pool = holding->pool;
    if (holding->peaks != pool->peaks) {
        holding->at_peak = holding->bytes;
        holding->peaks = pool->peaks;
    }
    if (!holding->is_listed) {
        holding->is_listed = true;
        holding->next = pool->holdings;
        pool->holdings = holding;
    }
    holding->bytes += bytes;
    pool->bytes += bytes;
    if (pool->bytes > pool->peak) {
        pool->peak = pool->bytes;
        pool->peaks++;
    }
}

/* Most blocks are aligned to 16 bytes. Rotating those low bits away keeps blocks that are adjacent in the heap adjacent
 * in the hash table. */
static UWord key_of(Addr address)
{
    return address >> 4 | address << 60;
}

HeapBlock *heap_take(Addr address)
{
    return VG_(HT_remove)(blocks, key_of(address));
}

void heap_free(HeapBlock *block)
{
    if (!block)
        return;
    for (Holding *holding = block->origin->holdings; holding < block->origin->end; holding++)
        if (block->number >= holding->pool->first_block)
            change(holding, -(Long)block->size);
    VG_(freeEltPA)(spare_blocks, block);
}

void heap_put_back(HeapBlock *block)
{
    if (block)
        VG_(HT_add_node)(blocks, block);
}

/* If the address already has a block, that block was freed unseen, as when a whole arena is released. */
void heap_add(const Frame *frame, Addr address, ULong size)
{
    heap_free(heap_take(address));
    Origin *origin = origin_at(frame);
    if (origin->holdings == origin->end)
        return;
    if (origin->blocks++ == 0) {
        origin->next_uncharged = uncharged;
        uncharged = origin;
    }
    origin->bytes += (Long)size;
    for (Holding *holding = origin->holdings; holding < origin->end; holding++)
        change(holding, (Long)size);
    HeapBlock *block = VG_(allocEltPA)(spare_blocks);
    *block = (HeapBlock){NULL, key_of(address), origin, size, blocks_made++};
    heap_put_back(block);
}

void heap_end_thread(void)
{
    paths_end_thread();
}

/* `account` is the origin's, and `into` takes the cost. A region that begins with the allocator has no caller to
 * charge. */
static void charge(Account *into, const Account *account, const Origin *origin, Cost cost)
{
    const Path *path = origin->key.path;
    const Edge *call = path->key.edge;
    if (call->key.site->place.function && (account->is_timed || stack_state_counts(call->from, account->region))) {
        account_charge_place(into, call->key.caller, &call->key.site->place, cost);
        path = path->key.parent;
    } else {
        Function *allocator = call->key.callee->key.function;
        account_charge_place(into, call->key.callee, &code_site(allocator, allocator->entry, 0, false)->place, cost);
    }
    for (; path && (account->is_timed || scope_holds(path->key.edge->key.callee->key.scope, account));
         path = path->key.parent)
        account_charge_edge(into, path->key.edge, 0, cost);
}

void heap_drain(void)
{
    for (Origin *origin; (origin = uncharged); uncharged = origin->next_uncharged) {
        Cost cost = {{[COST_BYTES] = origin->bytes, [COST_BLOCKS] = origin->blocks}};
        origin->bytes = origin->blocks = 0;
        for (UInt i = 0; i < origin->scope->counting; i++)
            charge(origin->scope->accounts[i], origin->scope->accounts[i], origin, cost);
    }
}

void heap_note_helper(UInt region, bool counts)
{
    RegionHeap *heap = &heaps[region];
    *(counts ? &heap->counts_helper : &heap->drops_helper) = true;
    if (heap->counts_helper && heap->drops_helper)
        counts_notice(NOTICE_UNSURE_PEAK, region);
}

/* There are two reports, since an account's `is_timed` decides which callers its contexts have. */
void heap_report(UInt region)
{
    static Account reports[2];
    const RegionHeap *heap = &heaps[region];
    const Pool *pool = heap->counts_helper ? &heap->with_helpers : &heap->sure;
    bool is_inherited = false;
    EACH (inherited, plan.inherited)
        is_inherited |= *inherited == region;
    for (int is_timed = 0; is_timed < 2; is_timed++)
        reports[is_timed] = (Account){.region = region, .is_timed = is_timed, .is_inherited = is_inherited};
    for (const Holding *holding = pool->holdings; holding; holding = holding->next) {
        Long at_peak = holding->peaks == pool->peaks ? holding->at_peak : holding->bytes;
        if (at_peak || holding->bytes)
            charge(&reports[holding->account->is_timed], holding->account, holding->origin,
                   (Cost){{[COST_PEAK] = at_peak, [COST_UNFREED] = holding->bytes}});
    }
    for (int is_timed = 0; is_timed < 2; is_timed++)
        account_write(&reports[is_timed], (AccountEntry){.is_held = true});
}

static void empty(Pool *pool)
{
    for (Holding *holding = pool->holdings; holding; holding = holding->next)
        holding->bytes = holding->at_peak = holding->is_listed = 0;
    *pool = (Pool){.peaks = pool->peaks, .first_block = blocks_made};
}

void heap_forget(UInt region)
{
    RegionHeap *heap = &heaps[region];
    empty(&heap->sure);
    empty(&heap->with_helpers);
    heap->counts_helper = heap->drops_helper = false;
}
