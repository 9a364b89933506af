#include "symbols/die_ranges.h"

uint64_t die_ranges_base(Dwarf_Die root) {
    Dwarf_Addr base;
    return dwarf_lowpc(root, &base, NULL) == DW_DLV_OK ? base : 0;
}

static bool add(const struct die_ranges *target, uint64_t start, uint64_t end) {
    if (start < target->info->code_start || start >= end)
        return false;
    if (target->map)
        range_map_add(target->map, start, end, target->value, target->rank);
    return true;
}

static bool add_bounds(const struct die_ranges *target, Dwarf_Die die) {
    Dwarf_Addr low, high;
    Dwarf_Half form;
    enum Dwarf_Form_Class class;
    if (dwarf_lowpc(die, &low, NULL) != DW_DLV_OK ||
        dwarf_highpc_b(die, &high, &form, &class, NULL) != DW_DLV_OK)
        return false;
    return add(target, low, class == DW_FORM_CLASS_CONSTANT ? low + high : high);
}

static bool add_dwarf4_list(const struct die_ranges *target, Dwarf_Die die, Dwarf_Off offset) {
    Dwarf_Ranges *list;
    Dwarf_Signed count;
    Dwarf_Unsigned bytes;
    Dwarf_Off real_offset;
    if (dwarf_get_ranges_b(target->info->dwarf, offset, die, &real_offset, &list, &count, &bytes,
                           NULL) != DW_DLV_OK)
        return false;
    uint64_t base = target->base;
    bool any = false;
    for (Dwarf_Signed i = 0; i < count; i++) {
        if (list[i].dwr_type == DW_RANGES_ADDRESS_SELECTION)
            base = list[i].dwr_addr2;
        else if (list[i].dwr_type == DW_RANGES_ENTRY)
            any |= add(target, base + list[i].dwr_addr1, base + list[i].dwr_addr2);
    }
    dwarf_dealloc(target->info->dwarf, list, DW_DLA_RANGES);
    return any;
}

static bool add_dwarf5_list(const struct die_ranges *target, Dwarf_Attribute attribute,
                            Dwarf_Half form, Dwarf_Unsigned place) {
    Dwarf_Rnglists_Head list;
    Dwarf_Unsigned count, offset;
    if (dwarf_rnglists_get_rle_head(attribute, form, place, &list, &count, &offset, NULL) !=
        DW_DLV_OK)
        return false;
    uint64_t base = target->base;
    bool any = false;
    for (Dwarf_Unsigned i = 0; i < count; i++) {
        unsigned length, kind;
        Dwarf_Unsigned raw_start, raw_end, start, end;
        Dwarf_Bool unresolved = false;
        if (dwarf_get_rnglists_entry_fields_a(list, i, &length, &kind, &raw_start, &raw_end,
                                              &unresolved, &start, &end, NULL) != DW_DLV_OK ||
            unresolved || kind == DW_RLE_end_of_list)
            break;
        if (kind == DW_RLE_base_address || kind == DW_RLE_base_addressx)
            base = start;
        else if (kind == DW_RLE_offset_pair)
            any |= add(target, base + raw_start, base + raw_end);
        else
            any |= add(target, start, end);
    }
    dwarf_dealloc_rnglists_head(list);
    return any;
}

static bool add_list(const struct die_ranges *target, Dwarf_Die die, Dwarf_Attribute attribute) {
    Dwarf_Half form, version, offset_size;
    if (dwarf_whatform(attribute, &form, NULL) != DW_DLV_OK ||
        dwarf_get_version_of_die(die, &version, &offset_size) != DW_DLV_OK)
        return false;
    Dwarf_Unsigned place;
    int status = form == DW_FORM_sec_offset ? dwarf_global_formref(attribute, &place, NULL)
                                            : dwarf_formudata(attribute, &place, NULL);
    if (status != DW_DLV_OK)
        return false;
    return version >= 5 ? add_dwarf5_list(target, attribute, form, place)
                        : add_dwarf4_list(target, die, place);
}

bool die_ranges_add(const struct die_ranges *target, Dwarf_Die die) {
    Dwarf_Attribute attribute;
    if (dwarf_attr(die, DW_AT_ranges, &attribute, NULL) != DW_DLV_OK)
        return add_bounds(target, die);
    bool any = add_list(target, die, attribute);
    dwarf_dealloc_attribute(attribute);
    return any;
}
