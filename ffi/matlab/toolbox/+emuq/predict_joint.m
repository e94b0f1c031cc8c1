function [m, covariance] = predict_joint(em, newdata)
    % PREDICT_JOINT  An emulator's mean and joint covariance.
    %   [MEAN, COVARIANCE] = emuq.predict_joint(EM, NEWDATA) is for the simulator's function at the
    %   points of NEWDATA, so it leaves out the nugget.
    %
    %   See also emuq.predict, emuq.draws.
    em = emuq.internal.unpack('em', em, 'emulator');
    if ~isscalar(em.outputs)
        error('emuq:shape', 'em has %d outputs, but this takes one', numel(em.outputs));
    end
    asked = emuq.internal.quantity.asked(em, newdata, true);
    if ~isempty(asked)
        [m, covariance] = emuq_gateway('informed_covariance', em.bytes, asked{:});
        return
    end
    [x, known] = emuq.internal.points('newdata', newdata, em.inputs);
    [m, covariance] = deal(zeros(0, 1), []);
    if ~isempty(x)
        [~] = emuq_gateway('emulator_joint_size', em.bytes, size(x, 1));
        [m, covariance] = emuq_gateway('emulator_covariance', em.bytes, x);
    end
    m = emuq.internal.spread(m, known);
    covariance = emuq.internal.spread(emuq.internal.spread(covariance, known)', known);
end
