function em = classify(x, labels, varargin)
    % CLASSIFY  Fit a Gaussian-process classifier.
    %   EM = emuq.classify(X, LABELS) takes a whole number or a logical for each run, of 2 to 32
    %   different values. EM is an emulator of the form 'regimes', whose output is the label. The
    %   options variance (of the latent process, which sharpens the boundary), lengthscale, inputs
    %   and outputs are as for emuq.emulate.
    %
    %   See also emuq.regime_probabilities, emuq.emulate_regimes.
    narginchk(2, Inf);
    chosen = emuq.internal.named_options({'variance', 'lengthscale', 'inputs', 'outputs'}, ...
                                         varargin);
    runs = emuq.internal.training(x, emuq.internal.vector('labels', labels), chosen);
    call = {'classifier_fit', emuq.internal.core_options('classifier', chosen), runs.x, runs.y, ...
            emuq.internal.length_scales(chosen.lengthscale, runs.inputs)};
    bytes = emuq.internal.made({'classifier_size', size(runs.x, 2), runs.y}, call);
    em = emuq.internal.emulator(bytes, runs);
end
