/* The msetbench plugin interface, version 1. See docs/plugins.md for a complete example.
 *
 * A plugin is a shared library that exports msetbench_plugin_v1(). It describes schemes, each with
 * implementations, each with named operations on a state.
 *
 * Growth. Every struct that starts with `struct_size` may gain fields at its end. Whoever fills it
 * in sets `struct_size` to its own sizeof, and the reader takes missing fields as zero. Zero or
 * NULL always means "none" or "the default". Lists are arrays of pointers that end with NULL, so
 * their stride never changes. Readers ignore flags and properties that they do not know.
 *
 * Lifetime. Descriptions, and the host, stay valid while the plugin is loaded. Everything in a call
 * is borrowed for that call alone. Text is UTF-8.
 *
 * Threads. A state is used by one thread at a time. Different states may be made and used on
 * different threads at once.
 *
 * Errors are return codes. No exception or panic may leave a plugin's function.
 */
#ifndef MSETBENCH_PLUGIN_H
#define MSETBENCH_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t msb_status;
enum {
    MSB_OK = 0,
    /* The input or a parameter was refused, and the state is as it was. */
    MSB_BAD_INPUT = 1,
    /* An output does not fit. Its `size` holds what it needs, and the state is as it was. */
    MSB_SHORT_BUFFER = 2,
    MSB_NO_MEMORY = 3,
    /* Anything else. The state may only be destroyed. */
    MSB_FAILED = 4
};

/* `data` may be NULL when `size` is 0. No alignment is promised, nor any byte past the end. */
typedef struct msb_bytes {
    const uint8_t *data;
    size_t size;
} msb_bytes;

/* The plugin sets `size`, and writes `data` if `size` <= `capacity`. */
typedef struct msb_buffer {
    uint8_t *data;
    size_t capacity;
    size_t size;
} msb_buffer;

/* What the host lends. Its functions may be called from any thread. */
typedef struct msb_host {
    size_t struct_size;
    void *context;
    /* Uninitialised memory, aligned to 64 bytes, on huge pages if the run uses them; or NULL. */
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *memory, size_t size);
    /* Unpredictable bytes. This may be a system call: draw a seed and stretch it. */
    void (*random)(void *context, uint8_t *out, size_t size);
    /* Words for the status that the calling thread is about to return. The host copies them. */
    void (*explain)(void *context, const char *message);
    /* The CPUs that the run may use. A plugin with its own threads pins thread i to cpus[i]. */
    const int32_t *cpus;
    size_t cpu_count;
} msb_host;

/* ---- Parameters ------------------------------------------------------------------------------
 * An implementation gets only the parameters that it declares, and has a default for each.
 * These names have a fixed meaning:
 *   key           bytes    The secret key.
 *   output-bytes  integer  The length of each output.
 *   threads       integer  The implementation runs this many threads itself. Without it, a case
 *                          with several threads gives each thread its own state.
 *   capacity      integer  The most elements that an accumulator is meant to hold.
 */
enum { MSB_PARAM_INTEGER = 1, MSB_PARAM_BYTES = 2, MSB_PARAM_TEXT = 3 };

typedef struct msb_param_info {
    size_t struct_size;
    const char *name;
    uint32_t type;
    const char *summary;
    /* A valid value other than the default, written as in a known answer. The checks are repeated
     * with it. */
    const char *example;
} msb_param_info;

typedef struct msb_param {
    const char *name;
    int64_t integer; /* MSB_PARAM_INTEGER */
    msb_bytes bytes; /* MSB_PARAM_BYTES, or MSB_PARAM_TEXT without a terminator */
} msb_param;

/* ---- Operations ------------------------------------------------------------------------------ */

typedef struct msb_call {
    size_t struct_size;
    size_t count;                  /* Items in this call. It may be 0. */
    const msb_bytes *items;        /* `count` elements, messages or encodings */
    const int64_t *multiplicities; /* NULL if all are 1. Only a multiset hash gets any. */
    const msb_bytes *extras;       /* NULL, or a second input for each item, such as a witness */
    msb_buffer *outputs;           /* One for each item, and always at least one */
    const void *other;             /* Another state of this implementation, with equal parameters */
    const msb_param *params;
    size_t param_count;
} msb_call;

/* The standard operations of each kind. The harness knows their shapes, so they need no flags.
 * Those marked * are required. An operation that only reads the state must not change it, nor keep
 * its result for the next call: it is timed by repeating it.
 *
 * MSB_KIND_MULTISET_HASH
 *   add*, remove             Apply the items one by one, unbuffered. Timed with one item a call.
 *   add-batch, remove-batch  The same result, by any means.
 *   digest*                  Output the digest.
 *   merge, subtract          Add or take away the multiset of `other`.
 *   save, load               Output the state as bytes; replace it by items[0]. All implementations
 *                            of a scheme load each other's bytes.
 *   decode                   Replace the state by the one that has the digest items[0].
 *
 * MSB_KIND_ACCUMULATOR
 *   build*                   Replace the set by the items.
 *   digest*                  Output the accumulator's value.
 *   witness*                 Output each member's witness, which may be empty. Refuse non-members
 *                            if the scheme can tell them.
 *   verify*                  For each item and its witness in `extras`, output the byte 1 or 0.
 *   witness-absent, verify-absent   The same for non-membership.
 *   add, remove              Change the set.
 *   prepare                  Do what `build` leaves for later, such as making all witnesses. It is
 *                            called, untimed, before any operation that consumes the state.
 *   save, load               As above.
 *   decode                   Replace the state by the value items[0], which is enough to verify.
 *
 * MSB_KIND_FUNCTION
 *   hash                     Output the function of each item.
 *
 * MSB_KIND_ENCODING
 *   sample*                  Output a valid point that depends only on the item, a seed.
 *   represent*               Output a bit string for each point. It may be random.
 *   recover*                 Output the point of each bit string.
 *
 * Any other name is the scheme's own operation, and these flags say how to feed and time it. With
 * none, it gets random items, treats each on its own, and costs are given per item.
 */
enum {
    /* Items share work. A call gets `batch_size` of them. */
    MSB_OP_BATCH = 1 << 0,
    /* A call gets one item. */
    MSB_OP_SINGLE = 1 << 1,
    /* A call gets all `set_size` elements, and the cost is per call. */
    MSB_OP_WHOLE_SET = 1 << 2,
    /* A call gets no items, and the cost is per call. */
    MSB_OP_NO_ITEMS = 1 << 3,
    /* No items: do the work `count` times on the plugin's own data. The cost is for one time. */
    MSB_OP_PROBE = 1 << 4,
    /* The state first gets a set of `set_size` elements. */
    MSB_OP_NEEDS_SET = 1 << 5,
    /* As MSB_OP_NEEDS_SET, and the items are members of that set. */
    MSB_OP_MEMBERS = 1 << 6,
    /* `other` is a second state with a set of its own. */
    MSB_OP_NEEDS_OTHER = 1 << 7,
    /* A call uses the state up. It is set up again before the next call, untimed. */
    MSB_OP_CONSUMES = 1 << 8,
    /* Outputs are random, so they are not compared between implementations. */
    MSB_OP_RANDOMIZED = 1 << 9,
    /* Its outputs are the items that `items_from` was given. This is checked. */
    MSB_OP_INVERSE = 1 << 10,
    /* It uses a trapdoor, and its rows say so. */
    MSB_OP_TRAPDOOR = 1 << 11,
    /* Its output is the byte 1 for each item that the harness prepares. This is checked. */
    MSB_OP_VERDICT = 1 << 12
};

typedef struct msb_operation {
    size_t struct_size;
    const char *name;
    msb_status (*run)(void *state, const msb_call *call);
    uint32_t flags;
    const char *summary;
    const char *items_from;  /* The operation whose outputs are this one's items */
    const char *extras_from; /* The operation whose outputs are this one's extras */
    const char *same_as;     /* An operation with the same outputs and effect. This is checked. */
    size_t item_bytes;       /* The only length that an item may have, or 0 for any */
    size_t granularity;      /* A probe's `count` is a multiple of this, such as its lanes */
} msb_operation;

/* ---- Descriptions ---------------------------------------------------------------------------- */

typedef struct msb_impl msb_impl;
struct msb_impl {
    size_t struct_size;
    const char *name;
    /* Makes an empty state. */
    msb_status (*create)(const msb_impl *impl, const msb_host *host, const msb_param *params,
                         size_t param_count, void **state);
    void (*destroy)(void *state);
    const msb_operation *const *operations;
    const msb_param_info *const *params;
    const char *summary;
    const char *unavailable;   /* NULL if it runs on this machine, else what it needs */
    const char *constant_time; /* NULL if it makes no claim, else exactly what the claim covers */
    const void *data;          /* The plugin's own, for `create` */
};

enum {
    MSB_KIND_MULTISET_HASH = 1,
    MSB_KIND_ACCUMULATOR = 2,
    MSB_KIND_FUNCTION = 3,
    MSB_KIND_ENCODING = 4
};

enum {
    MSB_SCHEME_YARDSTICK = 1 << 0,     /* Measured in every run, as a unit for other costs */
    MSB_SCHEME_BROKEN = 1 << 1,        /* A practical attack defeats its purpose */
    MSB_SCHEME_TIMING_ONLY = 1 << 2,   /* Its parameters are fit for benchmarks and nothing else */
    MSB_SCHEME_LEGACY = 1 << 3,        /* Here only to reproduce a paper */
    MSB_SCHEME_SETS_ONLY = 1 << 4,     /* Not collision resistant with large multiplicities */
    MSB_SCHEME_TRUSTED_SETUP = 1 << 5, /* Whoever made the public parameters can cheat */
    MSB_SCHEME_NOT_COLLISION_FREE = 1 << 6 /* Insecure if the adversary chooses the elements */
};

typedef struct msb_property {
    const char *name;
    const char *value;
} msb_property;

/* Several plugins may list one id, to give it more implementations. The first that has known
 * answers describes it, and the others' implementations must pass its answers too. */
typedef struct msb_scheme {
    size_t struct_size;
    const char *id;
    uint32_t kind;
    const msb_impl *const *impls; /* The fastest first */
    /* A script, one call a line (docs/plugins.md). Nothing without known answers is timed. */
    const char *known_answers;
    const char *summary;
    const char *family; /* Schemes that differ only in parameters share a family */
    const char *source; /* Where it is defined: authors and title */
    double security_bits;
    const char *assumption;
    const char *const *caveats;
    uint32_t flags;
    /* Sizes in bytes. 0 if there is none or it depends on the set; runs record the real ones. */
    size_t digest_bytes;
    size_t state_bytes; /* What `save` outputs */
    size_t witness_bytes;
    size_t public_bytes; /* The property public_bytes_per_element adds what grows with the set */
    const msb_property *const *properties; /* Further facts, shown as they are */
} msb_scheme;

typedef struct msb_plugin {
    size_t struct_size;
    const char *name;
    const msb_scheme *const *schemes;
    const msb_property *const *libraries; /* The name and version of each library that it uses */
} msb_plugin;

/* The one export. It returns the same description every time, and should be quick: build tables in
 * `create` or in an operation's first call. It must run on any CPU of the architecture. */
__attribute__((visibility("default"))) const msb_plugin *msetbench_plugin_v1(void);

#ifdef __cplusplus
}
#endif

#endif
