function em = emulate_informed(x, y, varargin)
    % EMULATE_INFORMED  Fit an emulator to runs and to physical knowledge.
    %   EM = emuq.emulate_informed(X, Y, KNOWN) also obeys a statement from emuq.known or
    %   emuq.bounded, or a cell array of them. Options:
    %     mean   A function to use as the prior mean. It takes a row for each of many points.
    %     basis  Such a function with a column for each term, whose coefficients are integrated out.
    %   The options kernel, trend, variance, lengthscale, nugget, restarts, inputs and outputs are
    %   those of emuq.emulate. Nothing is transformed.
    %
    %   EM.redundant lists the rows, counting the runs first, that the others already imply. With a
    %   mean or basis, EM serves predict, draws and emuq.predict_joint, but not the analyses.
    %
    %   Example:
    %     x = [0; 0.3; 0.6; 1];
    %     em = emuq.emulate_informed(x, x.^2, emuq.known(emuq.slope_at(0), 0));
    %     area = predict(em, emuq.integral_over(0, 1));
    %
    %   See also emuq.known, emuq.bounded, emuq.value_at.
    narginchk(2, Inf);
    chosen = emuq.internal.named_options({'known', 'mean', 'basis', 'kernel', 'trend', ...
                                          'variance', 'lengthscale', 'nugget', 'restarts', ...
                                          'inputs', 'outputs'}, varargin);
    runs = emuq.internal.one_output(emuq.internal.training(x, y, chosen));
    runs.own = struct();
    for name = {'mean', 'basis'}
        if ~isempty(chosen.(name{1}))
            runs.own.(name{1}) = emuq.internal.callable(name{1}, chosen.(name{1}));
        end
    end
    [terms, limits] = stated(chosen.known, runs);
    [given, n] = emuq.internal.quantity.as_rows(terms);
    options = emuq.internal.core_options('informed', chosen);
    counts = {numel(runs.y), nnz(limits(:, 1) ~= limits(:, 2))};
    query = [{'informed_size', options, numel(runs.inputs), n, numel(terms.row), ...
              size(terms.basis, 2)}, counts];
    call = [{'informed_fit', options}, given, counts, num2cell(limits, 1), ...
            {emuq.internal.length_scales(chosen.lengthscale, runs.inputs)}];
    em = to_struct(emuq.internal.emulator(emuq.internal.made(query, call), runs));
    em.own = runs.own;
    em = emuq_object(em);
end

function [terms, limits] = stated(statements, runs)
    % LIMITS has each row's lower limit, upper limit and noise variance.
    if isequal(statements, [])
        statements = {};
    elseif ~iscell(statements)
        statements = {statements};
    end
    terms = emuq.internal.quantity.terms(to_struct(emuq.value_at(runs.x)), runs);
    limits = runs.y * [1 1 0];
    for k = 1:numel(statements)
        s = emuq.internal.unpack('known', statements{k}, 'statement');
        added = emuq.internal.quantity.terms(s.quantity, runs);
        n = max(added.row);
        added.row = added.row + size(limits, 1);
        terms = emuq.internal.quantity.stacked(terms, added);
        each = @(name) emuq.internal.each_value(name, s.limits.(name), n);
        if isfield(s.limits, 'value')
            limits = [limits; each('value'), each('value'), each('sd').^2]; %#ok<AGROW>
        else
            limits = [limits; each('lower'), each('upper'), zeros(n, 1)]; %#ok<AGROW>
        end
    end
end
