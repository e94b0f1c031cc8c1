function varargout = emuq_gateway(varargin)
    % EMUQ_GATEWAY  The toolbox's way into the C library. emuq.build compiles it.
    %   [OUT, ...] = emuq_gateway(NAME, BLOCK, IN, ...) calls emuq_NAME of emuq.h.
    %
    %   BLOCK is [] for none, the number of an open block, or an object's saved bytes. Saved bytes
    %   are loaded once and cached, and are only for calls that read. The inputs and outputs are the
    %   C function's, in its order, with these changes:
    %     - A matrix has a row for each point, and positions count from 1.
    %     - A count is left out if the shape of a required input gives it.
    %     - [] is a null pointer, and an optional output is null unless it is asked for.
    %     - A generator is an input as well as an output.
    %     - A struct's pointer to a block takes saved bytes, and the size after it is left out.
    %     - A size query reserves the scratch that it reports, for the next C function called.
    %
    %   The gateway's own commands are:
    %     ID = emuq_gateway('.open', SIZE)                 a block to change; or a copy of a raw one
    %     emuq_gateway('.resize', ID, SIZE)                empties it
    %     emuq_gateway('.close', ID)
    %     RAW = emuq_gateway('.raw', BYTES)                the raw block of saved bytes
    %     [X, TASK, TIME, SAME] = emuq_gateway('.ask', ID, MOST)   MOST runs a request, from now on
    %     [...] = emuq_gateway('.tell', ID, Y)             answers one, and asks for the next
    %     [...] = emuq_gateway('.slopes', ID, Y, G)        the same, with a gradient
    %     [...] = emuq_gateway('.missing', ID)             the same, for a missing observation
    %     emuq_gateway('.pause', ID, SECONDS)              when to report next; Inf for never
    %     YES = emuq_gateway('.pending', ID)               whether a request awaits its answer
    %     [RUNS, N] = emuq_gateway('.runs')                the key of the request being answered
    %     emuq_gateway('.compare', ID, N)                  ABC's threshold scales N summaries
    %     [MOST, SCALE] = emuq_gateway('.threshold')       that of the request being answered
    %     YES = emuq_gateway('.keyed', ID)                 false if its steps took no keyed numbers
    %     emuq_gateway('.hold', ID)                        an answer now asks for nothing more
    %     emuq_gateway('.cut', ID, DIM, VECTORISED)        inputs now end with DIM parameters
    %     emuq_gateway('.watch', ID, PROBS)                summarises a filter at each time
    %     ROWS = emuq_gateway('.history', ID)              those summaries
    %     emuq_gateway('.constants'), emuq_gateway('.version')
    %   TASK is 0 at the end, and after an answer once a report is due. If SAME, X is left empty:
    %   the states are those last given or taken. After '.cut', X, THETA (in place of SAME) and Y
    %   are cell arrays, with a piece for each stretch of runs that share their parameters. If
    %   '.runs' is called for one of several, it raises emuq:again, and they come singly from then
    %   on.
    error('emuq:build', 'the gateway is not compiled yet; run emuq.build');
end
