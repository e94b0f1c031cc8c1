/* A request that spans many filters, as cell arrays with a piece for each. One `cellfun` over them
 * costs far less than a turn of the loop for each. */
#include "gateway.h"

void cut_requests(command c) {
    session *s = session_find(c.in[0]);
    s->parameters = (size_t)read_integer("parameters", c.in[1]);
    if (s->cutting == UNCUT) s->cutting = read_integer("vectorised", c.in[2]) ? WHOLE : APART;
}

/* A conditional draw's input starts with the parameters, so it is passed as it is. */
static size_t parameters_in(const session *s, const emuq_request *request) {
    return request->task && request->task != EMUQ_TASK_CONDITIONAL ? s->parameters : 0;
}

size_t piece_end(const session *s, size_t first) {
    const emuq_request *request = &s->request;
    size_t n = (size_t)request->n, width = (size_t)request->in_dim, count = s->parameters;
    if (request->task == EMUQ_TASK_CONDITIONAL) return first + 1;
    if (s->cutting == WHOLE || count == 0) return n;
    const double *theta = request->in + width - count;
    for (size_t end = first + 1; end < n; end++)
        for (size_t j = 0; j < count; j++)
            if (theta[end * width + j] != theta[first * width + j]) return end;
    return n;
}

/* A matrix from part of each of `rows` inputs, which are `width` apart. */
static mxArray *gathered(const double *in, size_t width, size_t rows, size_t columns) {
    mxArray *matrix = new_matrix(rows, columns);
    double *out = mxGetData(matrix);
    for (size_t j = 0; j < columns; j++)
        for (size_t i = 0; i < rows; i++) *out++ = in[i * width + j];
    return matrix;
}

/* Gives [states, task, times, parameters]. With no states, a piece has its number of runs. */
void write_pieces(const session *s, const emuq_request *request, command c) {
    size_t n = (size_t)request->n, width = (size_t)request->in_dim, pieces = 0;
    size_t count = parameters_in(s, request), dim = width - count;
    if (c.wanted < 4) fail("internal", "a request in pieces has four results");
    size_t *starts = mxMalloc((n + 1) * sizeof *starts);
    for (starts[0] = 0; starts[pieces] < n; pieces++)
        starts[pieces + 1] = piece_end(s, starts[pieces]);
    c.out[0] = mxCreateCellMatrix((mwSize)pieces, 1);
    c.out[1] = mxCreateDoubleScalar(request->task);
    c.out[2] = new_matrix(pieces, 1);
    c.out[3] = mxCreateCellMatrix((mwSize)pieces, 1);
    double *times = mxGetData(c.out[2]);
    for (size_t k = 0; k < pieces; k++) {
        size_t rows = starts[k + 1] - starts[k];
        const double *in = request->in + starts[k] * width;
        times[k] = (double)request->time;
        mxSetCell(c.out[0], (mwIndex)k,
                  dim ? gathered(in, width, rows, dim) : mxCreateDoubleScalar((double)rows));
        mxSetCell(c.out[3], (mwIndex)k,
                  gathered(in + dim, width, s->cutting == WHOLE ? rows : 1, count));
    }
}

void take_pieces(const session *s, const mxArray *answers) {
    const emuq_request *request = &s->request;
    const char *name = result_of(request->task);
    size_t n = (size_t)request->n, dim = (size_t)request->out_dim;
    for (size_t k = 0, first = 0; first < n; k++) {
        if (!mxIsCell(answers) || k == mxGetNumberOfElements(answers))
            fail("internal", "each piece needs an answer");
        const mxArray *answer = mxGetCell(answers, (mwIndex)k);
        if (!answer) fail("shape", "%s is empty", name);
        size_t rows = piece_end(s, first) - first;
        double *out = request->out + first * dim;
        check_answer(name, answer, rows, dim);
        read_values(name, answer, TABLE_DOUBLE, rows, out);
        /* One NaN stands for all of a single run's values. */
        for (size_t j = mxGetNumberOfElements(answer); j < dim; j++) out[j] = out[0];
        first += rows;
    }
}
