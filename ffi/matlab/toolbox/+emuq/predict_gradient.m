function varargout = predict_gradient(em, newdata)
    % PREDICT_GRADIENT  Slopes of an emulator's mean and variance in its inputs.
    %   [OF_MEAN, OF_VARIANCE] = emuq.predict_gradient(EM, NEWDATA) each have a row for each point
    %   and a column for each input. The second is worked out only if it is asked for.
    %
    %   See also emuq.predict.
    em = emuq.internal.of_form(em, 'gp');
    [x, known] = emuq.internal.points('newdata', newdata, em.inputs);
    varargout = cell(1, max(nargout, 1));
    [varargout{:}] = emuq_gateway('gp_gradient', em.bytes, x);
    for k = 1:numel(varargout)
        varargout{k} = emuq.internal.spread(varargout{k}, known);
    end
end
