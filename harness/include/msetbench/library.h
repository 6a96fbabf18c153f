/* The msetbench library: the built-in multiset hashes and accumulators, by scheme id.
 * docs/library.md has examples.
 *
 * Errors. A function that fails returns a status other than MSB_OK, and msb_error() says why. After
 * MSB_BAD_INPUT the set is as it was. If an update fails part of the way, the set refuses every
 * later call, so it never gives the digest of something other than what it was fed.
 *
 * Lifetime. Inputs are borrowed for the call alone. An output points into the set, and is valid
 * until the next call on that set.
 *
 * Threads. A set is used by one thread at a time, even as the `other` of a merge. Different sets
 * may be made and used on different threads at once.
 */
#ifndef MSETBENCH_LIBRARY_H
#define MSETBENCH_LIBRARY_H

#include <msetbench/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The state of a multiset hash or of an accumulator. */
typedef struct msb_set msb_set;

/* Zero or NULL is the default of each field, and a NULL pointer the default of all. */
typedef struct msb_options {
    size_t struct_size;
    const char *impl;          /* By default, the fastest that this CPU runs */
    msb_bytes key;             /* There is a key if `data` is not NULL */
    const char *const *params; /* "NAME=VALUE" with bytes in hex, in a list that ends with NULL */
} msb_options;

/* Why the calling thread's last call failed. */
const char *msb_error(void);

/* ---- Both kinds ------------------------------------------------------------------------------ */

/* Makes an empty set. */
msb_status msb_create(const char *scheme, const msb_options *options, msb_set **out);
msb_status msb_copy(msb_set *set, msb_set **out);
/* Does nothing for NULL. */
void msb_destroy(msb_set *set);

/* These descriptions last as long as the process. */
const msb_scheme *msb_scheme_of(const msb_set *set);
const msb_impl *msb_impl_of(const msb_set *set);

/* The oldest warning that was not taken yet, or NULL: the scheme is unfit for use, or a
 * multiplicity wrapped. Each kind of warning comes once for a set. */
const char *msb_take_warning(msb_set *set);

/* A multiset hash buffers these, and hashes them in batches. */
msb_status msb_add(msb_set *set, const void *element, size_t size);
msb_status msb_remove(msb_set *set, const void *element, size_t size);

/* `multiplicities` is NULL if all are 1, as they must be for an accumulator. */
msb_status msb_add_many(msb_set *set, const msb_bytes *elements, const int64_t *multiplicities,
                        size_t count);
msb_status msb_remove_many(msb_set *set, const msb_bytes *elements, const int64_t *multiplicities,
                           size_t count);

/* A multiset hash's digest, or an accumulator's value. */
msb_status msb_digest(msb_set *set, msb_bytes *out);
/* The same as text, in the form that the scheme's own system shows; hex for most. */
msb_status msb_native_digest(msb_set *set, const char **out);
/* Replaces the state by the one that has this digest, where the scheme allows it. An accumulator
 * can then verify, but does not know its members. */
msb_status msb_decode(msb_set *set, const void *digest, size_t size);

/* The bytes name the scheme and its parameters, and hold a fingerprint of the key, never the key.
 * They load in any implementation, on any machine and in every later release. */
msb_status msb_save(msb_set *set, msb_bytes *out);
/* The key must be the saved set's, and so must `params` if it is not NULL. */
msb_status msb_load(const void *saved, size_t size, const msb_options *options, msb_set **out);

/* ---- Multiset hashes ------------------------------------------------------------------------- */

/* Adds `multiplicity` copies, or removes them if it is negative. It is buffered too. */
msb_status msb_update(msb_set *set, const void *element, size_t size, int64_t multiplicity);

/* `count` elements of `element_size` bytes each, end to end. */
msb_status msb_add_packed(msb_set *set, const void *elements, size_t element_size,
                          const int64_t *multiplicities, size_t count);
msb_status msb_remove_packed(msb_set *set, const void *elements, size_t element_size,
                             const int64_t *multiplicities, size_t count);

/* Add or take away the multiset of `other`, which must have the same scheme, parameters and key. */
msb_status msb_merge(msb_set *set, msb_set *other);
msb_status msb_subtract(msb_set *set, msb_set *other);

/* ---- Accumulators ---------------------------------------------------------------------------- */

/* Replaces the members. */
msb_status msb_build(msb_set *set, const msb_bytes *elements, size_t count);

msb_status msb_witness(msb_set *set, const void *element, size_t size, msb_bytes *out);
/* Sets `accepted` to 1 if the witness proves membership. In any other case, errors too, it is 0. */
msb_status msb_verify(msb_set *set, const void *element, size_t size, const void *witness,
                      size_t witness_size, int *accepted);

/* The same for non-membership, where the scheme has it. */
msb_status msb_witness_absent(msb_set *set, const void *element, size_t size, msb_bytes *out);
msb_status msb_verify_absent(msb_set *set, const void *element, size_t size, const void *witness,
                             size_t witness_size, int *accepted);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
