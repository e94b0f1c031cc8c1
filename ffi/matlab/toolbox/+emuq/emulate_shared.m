function em = emulate_shared(x, y, varargin)
    % EMULATE_SHARED  Emulate many outputs for the cost of one.
    %   EM = emuq.emulate_shared(X, Y) gives every column of Y the same correlation, with its own
    %   trend and variance (EM.variances). The options kernel, trend, lengthscale, nugget, inputs
    %   and outputs are those of emuq.emulate, but the nugget is a share of each output's variance.
    %
    %   See also emuq.emulate, emuq.emulate_field.
    narginchk(2, Inf);
    chosen = emuq.internal.named_options({'kernel', 'trend', 'lengthscale', 'nugget', 'inputs', ...
                                          'outputs'}, varargin);
    runs = emuq.internal.training(x, y, chosen);
    options = emuq.internal.core_options('shared', chosen);
    lengthscale = emuq.internal.length_scales(chosen.lengthscale, runs.inputs);
    query = {'shared_size', options, size(runs.x, 2), size(runs.y, 2), size(runs.y, 1)};
    bytes = emuq.internal.made(query, {'shared_fit', options, runs.x, runs.y, lengthscale});
    em = emuq.internal.emulator(bytes, runs);
end
