function [x, y] = training_runs(em)
    % TRAINING_RUNS  The runs that an emulator was fitted to.
    %   [X, Y] = emuq.training_runs(EM) gives them in their first order, a row each.
    %
    %   See also emuq.emulate, emuq.add_runs.
    em = emuq.internal.of_form(em, 'gp');
    [x, y] = emuq_gateway('gp_training', em.bytes, numel(em.inputs), em.runs);
end
