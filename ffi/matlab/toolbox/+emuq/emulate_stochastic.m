function em = emulate_stochastic(x, y, varargin)
    % EMULATE_STOCHASTIC  Emulate a simulator whose noise changes with its inputs.
    %   EM = emuq.emulate_stochastic(X, Y) treats runs at equal points as replicates, but needs
    %   none. EM.distinct counts the points. predict gives the simulator's mean, and with 'noise',
    %   true a new run. The options kernel, inputs and outputs are those of emuq.emulate.
    %
    %   See also emuq.noise_sd, emuq.predict.
    narginchk(2, Inf);
    chosen = emuq.internal.named_options({'kernel', 'inputs', 'outputs'}, varargin);
    runs = emuq.internal.one_output(emuq.internal.training(x, y, chosen));
    call = {'stochastic_fit', emuq.internal.core_options('stochastic', chosen), runs.x, runs.y};
    em = emuq.internal.emulator(emuq.internal.made({'stochastic_size', runs.x}, call), runs);
end
