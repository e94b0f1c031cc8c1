function em = emulate_field(x, y, varargin)
    % EMULATE_FIELD  Emulate a field through its principal components.
    %   EM = emuq.emulate_field(X, Y) takes a field in each row of Y, and emulates each component's
    %   coefficient. What the components miss is kept in the variance. EM.expansion describes them.
    %   The options share, modes and weights are those of emuq.karhunen_loeve, and the rest those of
    %   emuq.emulate, without method and inducing.
    %
    %   See also emuq.emulate_shared, emuq.principal_components, emuq.emulator_parts.
    narginchk(2, Inf);
    chosen = emuq.internal.named_options({'share', 'modes', 'weights', 'kernel', 'trend', ...
                                          'variance', 'lengthscale', 'nugget', 'restarts', ...
                                          'transforms', 'inputs', 'outputs'}, varargin);
    runs = emuq.internal.training(x, y, chosen);
    model = {emuq.internal.core_options('gp', chosen), emuq.internal.truncation(chosen)};
    given = {runs.x, runs.y, emuq.internal.length_scales(chosen.lengthscale, runs.inputs), ...
             emuq.internal.each_value('weights', chosen.weights, size(runs.y, 2))};
    query = [{'components_size'}, model, {size(runs.x, 2), size(runs.y, 2), size(runs.y, 1)}];
    bytes = emuq.internal.made(query, [{'components_fit'}, model, given]);
    em = emuq.internal.emulator(bytes, runs);
end
