#include "core/objects.h"

#include "core/clock.h"
#include "core/definitions.h"
#include "core/guard.h"
#include "core/image.h"
#include "core/job.h"
#include "core/symbol.h"
#include "core/system.h"

#include <fcntl.h>
#include <stdio.h>

enum { MAX_BUILD_ID = 32, MAX_PATH = 900 };

// Threads search the ranges without the guard. A free slot has an empty one.
static struct range { uintptr_t start, end; } ranges[OBJECTS_MAX];

// Copied when the object is loaded, since it may be gone again before we hear of that.
static struct details {
    uintptr_t bias;
    uint64_t name_hash;
    uint32_t last_seen;
    char build_id[2 * MAX_BUILD_ID + 1];
    char path[MAX_PATH];
} details[OBJECTS_MAX];

static unsigned slots_used;
uint32_t objects_generation;

// Records that repeat come to no slow path, so what is loaded where a defined object has been is
// defined at once.
static struct range vacated = {UINTPTR_MAX, 0};

bool objects_program_holds(uintptr_t address) {
    return address >= ranges[0].start && address < ranges[0].end;
}

static void define(unsigned slot) {
    struct details *object = &details[slot];
    if (image->defined_objects[slot] || ranges[slot].end == 0)
        return;
    if (!object->path[0])
        SYSTEM(readlinkat, AT_FDCWD, "/proc/thread-self/exe", object->path, MAX_PATH - 1);
    struct stat file = {0};
    system_stat(AT_FDCWD, object->path, &file);
    const uint64_t numbers[] = {ranges[slot].start, ranges[slot].end, object->bias, file.st_size,
                                file.st_mtim.tv_sec * UINT64_C(1000000000) + file.st_mtim.tv_nsec};
    definitions_add(&(struct litl_definition){
        LITL_DEFINE_OBJECT, 5, numbers, {object->path, object->build_id}});
    image->defined_objects[slot] = true;
}

void objects_note(struct object_cache *cache, uintptr_t address) {
    if (objects_are_noted(cache, address))
        return;
    uint32_t generation = __atomic_load_n(&objects_generation, __ATOMIC_ACQUIRE);
    if (cache->generation != generation)
        *cache = (struct object_cache){.generation = generation};
    struct range known = {0, UINTPTR_MAX}; // the gap around the address, or its object
    for (unsigned slot = 0; slot < slots_used; slot++) {
        struct range range = ranges[slot];
        if (range.end <= address) {
            known.start = range.end > known.start ? range.end : known.start;
        } else if (range.start > address) {
            known.end = range.start < known.end ? range.start : known.end;
        } else {
            known = range;
            if (!image->defined_objects[slot]) {
                struct guard guard = guard_enter();
                define(slot);
                guard_leave(guard);
            }
            break;
        }
    }
    unsigned entry = cache->next++ % OBJECT_CACHE_RANGES;
    cache->ranges[entry].start = known.start;
    cache->ranges[entry].size = known.end - known.start;
}

static void find_build_id(const char *notes, size_t size, size_t alignment, char *text) {
    size_t mask = alignment == 8 ? 7 : 3;
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t content = (at + sizeof *note + note->n_namesz + mask) & ~mask;
        at = (content + note->n_descsz + mask) & ~mask;
        if (at > size || note->n_type != NT_GNU_BUILD_ID || note->n_descsz > MAX_BUILD_ID ||
            note->n_namesz != 4 || memcmp(note + 1, "GNU", 4) != 0)
            continue;
        for (size_t i = 0; i < 2 * note->n_descsz; i++)
            text[i] = "0123456789abcdef"[notes[content + i / 2] >> (i % 2 ? 0 : 4) & 15];
        return;
    }
}

static struct range range_of(const struct dl_phdr_info *info) {
    struct range range = {UINTPTR_MAX, 0};
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++) {
        uintptr_t start = info->dlpi_addr + part->p_vaddr, end = start + part->p_memsz;
        if (part->p_type == PT_LOAD)
            range = (struct range){start < range.start ? start : range.start,
                                   end > range.end ? end : range.end};
    }
    return range;
}

static void fill(struct details *object, const struct dl_phdr_info *info) {
    memset(object->build_id, 0, sizeof object->build_id);
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++)
        if (part->p_type == PT_NOTE)
            find_build_id((const char *)(info->dlpi_addr + part->p_vaddr), part->p_memsz,
                          part->p_align, object->build_id);
    long length = 0;
    if (info->dlpi_name[0] && info->dlpi_name[0] != '/' &&
        (length = SYSTEM(getcwd, object->path, MAX_PATH - 1)) > 0)
        object->path[length - 1] = '/';
    length = length > 0 ? length : 0;
    snprintf(object->path + length, MAX_PATH - (size_t)length, "%s", info->dlpi_name);
    object->bias = info->dlpi_addr;
}

struct walk {
    struct guard guard;
    uint64_t loads;
    bool changed;
    unsigned next_slot;
};

static void forget(unsigned slot) {
    struct range range = ranges[slot];
    if (image->defined_objects[slot]) {
        const uint64_t numbers[] = {hairline_now(), range.start};
        definitions_add(&(struct litl_definition){LITL_DEFINE_UNLOAD, 2, numbers, {0}});
        vacated = (struct range){range.start < vacated.start ? range.start : vacated.start,
                                 range.end > vacated.end ? range.end : vacated.end};
    }
    image->defined_objects[slot] = false;
    ranges[slot] = (struct range){0};
}

static void add(const struct dl_phdr_info *info, struct range range, uint64_t name_hash) {
    unsigned free_slot = slots_used;
    for (unsigned slot = slots_used; slot-- > 0;) {
        if (ranges[slot].start < range.end && range.start < ranges[slot].end)
            forget(slot);
        if (ranges[slot].end == 0)
            free_slot = slot;
    }
    if (free_slot == OBJECTS_MAX)
        return;
    fill(&details[free_slot], info);
    details[free_slot].name_hash = name_hash;
    details[free_slot].last_seen = objects_generation + 1;
    ranges[free_slot] = range;
    slots_used += free_slot == slots_used;
    if (image->live && range.start < vacated.end && vacated.start < range.end)
        define(free_slot);
}

// The guard is taken inside the loader's lock, never the other way round.
static int visit(struct dl_phdr_info *info, size_t size, void *state) {
    static uint64_t changes_seen;
    struct walk *walk = state;
    (void)size;
    if (!walk->changed) {
        walk->loads = info->dlpi_adds;
        if (changes_seen == info->dlpi_adds + info->dlpi_subs)
            return 1;
        changes_seen = info->dlpi_adds + info->dlpi_subs;
        walk->changed = true;
        walk->guard = guard_enter();
    }
    struct range range = range_of(info);
    uint64_t name_hash = job_hash(0, info->dlpi_name);
    for (unsigned tried = 0; tried < slots_used; tried++) {
        unsigned slot = walk->next_slot++ % slots_used;
        if (ranges[slot].start == range.start && ranges[slot].end == range.end &&
            details[slot].name_hash == name_hash) {
            details[slot].last_seen = objects_generation + 1;
            return 0;
        }
    }
    add(info, range, name_hash);
    return 0;
}

uint64_t objects_refresh(void) {
    static typeof(dl_iterate_phdr) *iterate; // libc's own: a sanitizer's may not be ready
    if (!iterate)
        iterate = hairline_libc_symbol("dl_iterate_phdr");
    struct walk walk = {0};
    iterate(visit, &walk);
    if (!walk.changed)
        return walk.loads;
    for (unsigned slot = 0; slot < slots_used; slot++)
        if (ranges[slot].end && details[slot].last_seen != objects_generation + 1)
            forget(slot);
    __atomic_store_n(&objects_generation, objects_generation + 1, __ATOMIC_RELEASE);
    guard_leave(walk.guard);
    return walk.loads;
}

void objects_find_unannounced(void) {
    if (!hairline_symbol_in(_r_debug.r_map, "__gmon_start__"))
        return;
    vacated = (struct range){0, UINTPTR_MAX}; // records may already point into any of them
    objects_refresh();
}
