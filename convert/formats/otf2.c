// OTF2, for Vampir, Scalasca and ViTE: runs the steps that fill an archive.
#include "convert/formats/otf2_archive.h"
#include "convert/formats/otf2_definitions.h"
#include "convert/formats/otf2_translation.h"
#include "convert/formats/output.h"
#include "convert/formats/worker.h"

static OTF2_ErrorCode give_up(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *file,
                              G_GNUC_UNUSED uint64_t line, G_GNUC_UNUSED const char *function,
                              OTF2_ErrorCode code, G_GNUC_UNUSED const char *format,
                              G_GNUC_UNUSED va_list arguments) {
    if (code > OTF2_SUCCESS) // the others are warnings
        worker_give_up(OTF2_Error_GetDescription(code));
    return code;
}

// Whether a message may lack an end while later ones have both.
static bool has_gaps(const struct trace *trace, const struct selection *selection) {
    return trace->communicators->len && (selection->from || !trace->complete);
}

static void write_archive(struct trace *trace, const struct selection *selection,
                          const char *path) {
    struct pairing *pairing =
        has_gaps(trace, selection) ? pairing_find(trace, selection, path) : NULL;
    struct catalogue catalogue;
    catalogue_init(&catalogue, trace);
    OTF2_Archive *archive = archive_open(path, catalogue.threads->len + trace->threads->len);
    struct locations locations;
    locations_open(&locations, archive, path);
    translation_run(trace, selection, pairing, &catalogue, &locations);
    g_autoptr(GArray) event_counts = locations_close(&locations);
    archive_write_local_definitions(archive, catalogue.threads->len);
    definitions_write(archive, trace, &catalogue, event_counts);
    OTF2_Archive_Close(archive);
    catalogue_clear(&catalogue);
    pairing_free(pairing);
}

static bool write_otf2(struct trace *trace, const struct selection *selection, const char *path,
                       G_GNUC_UNUSED GError **error) {
    OTF2_Error_RegisterCallback(give_up, NULL);
    bool had_gaps = has_gaps(trace, selection);
    write_archive(trace, selection, path);
    if (has_gaps(trace, selection) != had_gaps) { // playing has found damage
        output_remove(path);
        write_archive(trace, selection, path);
    }
    return true;
}

static bool wrote_otf2(const char *path) {
    g_autofree char *anchor = g_build_filename(path, ARCHIVE_NAME ".otf2", NULL);
    return output_holds_only(path, ARCHIVE_NAME "(\\.otf2|\\.def|/|/\\d+\\.(evt|def))") &&
           output_is_signed(anchor, "");
}

const struct format otf2_format = {
    .name = "otf2",
    .suffix = "-otf2",
    .anchor = ARCHIVE_NAME ".otf2",
    .write = write_otf2,
    .wrote = wrote_otf2,
};
