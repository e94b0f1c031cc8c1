/* Calls a function that treats each of `n` points on its own, for points that R holds as rows.
 * Going a piece at a time keeps the transposed points in cache, shows progress, and lets Ctrl-C
 * through. */
#include <math.h>

#include "glue.h"

/* A whole number of the core's tiles. */
enum { PIECE = 1920 };

typedef struct {
    const double **columns;
    int dim;
    R_xlen_t rows;
} point_table;

/* `points` is a matrix or a list of columns, of doubles. */
static point_table read_points(SEXP points) {
    int listed = TYPEOF(points) == VECSXP;
    point_table table = {.dim = listed ? LENGTH(points) : Rf_ncols(points)};
    table.rows = listed ? Rf_xlength(VECTOR_ELT(points, 0)) : Rf_nrows(points);
    table.columns = (const double **)R_alloc((size_t)table.dim, sizeof(double *));
    for (int j = 0; j < table.dim; j++) {
        SEXP source = listed ? VECTOR_ELT(points, j) : points;
        if (TYPEOF(source) != REALSXP || (listed && XLENGTH(source) != table.rows))
            fail("`newdata` must have numeric columns of one length");
        table.columns[j] = REAL_RO(source) + (listed ? 0 : j * table.rows);
    }
    return table;
}

/* Returns whether any value is NA. */
static int gather_points(point_table table, R_xlen_t first, int count, double *restrict x) {
    int incomplete = 0;
    for (R_xlen_t row = first; row < first + count; row++) {
        for (int j = 0; j < table.dim; j++, x++) {
            *x = table.columns[j][row];
            incomplete |= isnan(*x);
        }
    }
    return incomplete;
}

/* Closes up the points that have no NA, notes which they are, and returns their number. */
static int drop_incomplete(double *x, int dim, int count, char *complete) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        complete[i] = 1;
        for (int j = 0; j < dim; j++)
            if (isnan(x[kept * dim + j] = x[i * dim + j])) complete[i] = 0;
        kept += complete[i];
    }
    return kept;
}

static void refuse_infinities(point_table table, R_xlen_t first, int count) {
    for (R_xlen_t row = first; row < first + count; row++)
        for (int j = 0; j < table.dim; j++)
            if (isinf(table.columns[j][row]))
                fail("`newdata` is infinite in row %.0f", (double)row + 1);
}

/* Copies a piece's results, `width` to a point, into rows. `complete` is null if all points are. */
static void scatter(SEXP piece, int width, const char *complete, R_xlen_t first, int count,
                    SEXP whole) {
    R_xlen_t rows = XLENGTH(whole) / width;
    for (int j = 0; j < width; j++) {
        R_xlen_t at = j * rows + first, next = j - width;
        if (TYPEOF(piece) == REALSXP) {
            const double *from = REAL(piece);
            double *to = REAL(whole) + at;
            for (int i = 0; i < count; i++)
                to[i] = !complete || complete[i] ? from[next += width] : NA_REAL;
        } else {
            const int *from = INTEGER(piece);
            int *to = LOGICAL(whole) + at;
            for (int i = 0; i < count; i++)
                to[i] = !complete || complete[i] ? from[next += width] : NA_LOGICAL;
        }
    }
}

static int width_of(const core_call *call, int index) {
    const table_parameter *parameter = &call->function->parameters[index];
    return parameter->rank == 2 ? (int)call->values[parameter->extent[0]].int64 : 1;
}

/* Room for every array of results. Whole numbers are flags, and so become logical. */
static SEXP allocate_results(const core_call *call, SEXP pieces, R_xlen_t rows) {
    SEXP results = PROTECT(Rf_allocVector(VECSXP, call->function->count));
    for (int i = 0; i < call->function->count; i++) {
        int rank = call->function->parameters[i].rank;
        if (VECTOR_ELT(pieces, i) == R_NilValue || rank == 0) continue;
        SEXPTYPE type = TYPEOF(VECTOR_ELT(pieces, i)) == REALSXP ? REALSXP : LGLSXP;
        SET_VECTOR_ELT(results, i,
                       rank == 2 ? Rf_allocMatrix(type, (int)rows, width_of(call, i))
                                 : Rf_allocVector(type, rows));
    }
    UNPROTECT(1);
    return results;
}

/* Binds the function's first two-dimensional input and its extents, and returns its position. */
static int bind_points(core_call *call, int dim, int count) {
    for (int i = 0; i < call->function->count; i++) {
        const table_parameter *parameter = &call->function->parameters[i];
        if (parameter->passing != TABLE_READ || parameter->rank != 2) continue;
        call->values[i].pointer = R_alloc((size_t)dim * (size_t)count + 1, sizeof(double));
        call->values[parameter->extent[0]].int64 = dim;
        call->values[parameter->extent[1]].int64 = count;
        call->bound[i] = call->bound[parameter->extent[0]] = call->bound[parameter->extent[1]] = 1;
        return i;
    }
    fail("emuq_%s takes no points", call->function->name);
}

typedef struct {
    core_call call;
    point_table table;
    int at; /* The parameter that takes the points. */
    SEXP pieces, results;
} job;

/* `m` is null if there is only one piece. */
static void run_pieces(meter *m, void *data) {
    job *all = data;
    core_call *call = &all->call;
    point_table table = all->table;
    double *x = call->values[all->at].pointer;
    int64_t *n = &call->values[call->function->parameters[all->at].extent[1]].int64;
    for (R_xlen_t first = 0; first == 0 || first < table.rows; first += PIECE) {
        int count = table.rows - first < PIECE ? (int)(table.rows - first) : PIECE;
        char flags[PIECE], *complete = NULL;
        if (first > 0) report(m, (double)first / (double)table.rows);
        if (gather_points(table, first, count, x)) complete = flags;
        *n = complete ? drop_incomplete(x, table.dim, count, complete) : count;
        int32_t status = call->function->call(&call->handle, call->values);
        /* The core would give a position in the piece, and not the user's row. */
        if (status < 0) refuse_infinities(table, first, count);
        checked(&call->handle, status);
        for (int i = 0; i < call->function->count; i++)
            if (VECTOR_ELT(all->results, i) != R_NilValue)
                scatter(VECTOR_ELT(all->pieces, i), width_of(call, i), complete, first, count,
                        VECTOR_ELT(all->results, i));
    }
}

/* A point with an NA gets NA results. With no points, the core still checks the arguments. */
SEXP call_pointwise(SEXP name, SEXP handle, SEXP points, SEXP arguments) {
    job all;
    start_call(&all.call, name, handle);
    all.table = read_points(points);
    R_xlen_t rows = all.table.rows;
    all.at = bind_points(&all.call, all.table.dim, rows < PIECE ? (int)rows : PIECE);
    all.pieces = PROTECT(bind_arguments(&all.call, arguments));
    all.results = PROTECT(allocate_results(&all.call, all.pieces, rows));
    if (rows <= PIECE)
        run_pieces(NULL, &all);
    else
        with_meter(handle == R_NilValue ? "screening" : "predicting", run_pieces, &all);
    SEXP gathered = gather_results(&all.call, all.results);
    UNPROTECT(2);
    return gathered;
}
