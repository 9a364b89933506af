#include "symbols/inlines.h"

#include "symbols/die_ranges.h"

#define NO_CALL UINT32_MAX

// Deeper than compilers nest entries, and shallow enough that a damaged file cannot fill the stack.
enum { MAX_DEPTH = 1000 };

struct inlines {
    GArray *calls;
    struct range_map map; // to indices in `calls`
};

struct walk {
    struct inlines *inlines;
    const struct debug_info *info;
    uint64_t base;
    Dwarf_Off reached;
};

struct scope {
    uint32_t call;
    uint32_t depth;
    bool has_code; // false in a function that is only declared, or that the linker discarded
};

static uint32_t number_or_zero(Dwarf_Die die, Dwarf_Half name) {
    Dwarf_Attribute attribute;
    if (dwarf_attr(die, name, &attribute, NULL) != DW_DLV_OK)
        return 0;
    Dwarf_Unsigned number;
    if (dwarf_formudata(attribute, &number, NULL) != DW_DLV_OK)
        number = 0;
    dwarf_dealloc_attribute(attribute);
    return (uint32_t)number;
}

// Records `die` if it is an inlined call, and returns the scope of its children.
static struct scope enter(const struct walk *walk, Dwarf_Die die, struct scope scope) {
    scope.depth++;
    Dwarf_Half tag;
    if (dwarf_tag(die, &tag, NULL) != DW_DLV_OK)
        return scope;
    struct die_ranges ranges = {.info = walk->info, .base = walk->base};
    if (tag == DW_TAG_subprogram) {
        scope.call = NO_CALL;
        scope.has_code = die_ranges_add(&ranges, die);
    } else if (tag == DW_TAG_inlined_subroutine && scope.has_code) {
        struct inlined_call call = {
            .site = {number_or_zero(die, DW_AT_call_file), number_or_zero(die, DW_AT_call_line)},
            .caller = scope.call,
        };
        scope.call = walk->inlines->calls->len;
        g_array_append_val(walk->inlines->calls, call);
        ranges.map = &walk->inlines->map;
        ranges.value = scope.call;
        ranges.rank = scope.depth;
        die_ranges_add(&ranges, die);
    }
    return scope;
}

// In a damaged file, an entry's sibling may lie behind it.
static bool advances(struct walk *walk, Dwarf_Die die) {
    Dwarf_Off offset;
    if (dwarf_dieoffset(die, &offset, NULL) != DW_DLV_OK || offset <= walk->reached)
        return false;
    walk->reached = offset;
    return true;
}

// Types are searched too, because gcc puts a lambda's code inside the entry of its class.
static void visit_children(struct walk *walk, Dwarf_Die parent, struct scope scope) {
    Dwarf_Die die;
    if (scope.depth >= MAX_DEPTH || dwarf_child(parent, &die, NULL) != DW_DLV_OK)
        return;
    while (die) {
        Dwarf_Die next = NULL;
        if (advances(walk, die)) {
            visit_children(walk, die, enter(walk, die, scope));
            if (dwarf_siblingof_b(walk->info->dwarf, die, true, &next, NULL) != DW_DLV_OK)
                next = NULL;
        }
        dwarf_dealloc_die(die);
        die = next;
    }
}

struct inlines *inlines_read(const struct debug_info *info, Dwarf_Die root) {
    struct inlines *inlines = g_new0(struct inlines, 1);
    inlines->calls = g_array_new(FALSE, FALSE, sizeof(struct inlined_call));
    struct walk walk = {inlines, info, die_ranges_base(root), 0};
    visit_children(&walk, root, (struct scope){.call = NO_CALL});
    range_map_seal(&inlines->map);
    return inlines;
}

void inlines_free(struct inlines *inlines) {
    if (!inlines)
        return;
    g_array_unref(inlines->calls);
    range_map_clear(&inlines->map);
    g_free(inlines);
}

static const struct inlined_call *call_at(const struct inlines *inlines, uint32_t index) {
    return index == NO_CALL ? NULL : &g_array_index(inlines->calls, struct inlined_call, index);
}

const struct inlined_call *inlines_find(const struct inlines *inlines, uint64_t address) {
    uint32_t index;
    return range_map_find(&inlines->map, address, &index) ? call_at(inlines, index) : NULL;
}

const struct inlined_call *inlines_caller(const struct inlines *inlines,
                                          const struct inlined_call *call) {
    return call_at(inlines, call->caller);
}
