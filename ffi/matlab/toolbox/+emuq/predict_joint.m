function [m, covariance] = predict_joint(em, newdata)
    % PREDICT_JOINT  An emulator's mean and joint covariance.
    %   [MEAN, COVARIANCE] = emuq.predict_joint(EM, NEWDATA) is for the simulator's function at the
    %   points of NEWDATA, so it leaves out the nugget.
    %
    %   See also emuq.predict, emuq.draws.
    em = emuq.internal.unpack('em', em, 'emulator');
    [x, known] = emuq.internal.points('newdata', newdata, em.inputs);
    [m, covariance] = deal(zeros(0, 1), []);
    if ~isempty(x)
        [~] = emuq_gateway('gp_joint_size', em.bytes, size(x, 1));
        [m, covariance] = emuq_gateway('gp_covariance', em.bytes, x);
    end
    m = emuq.internal.spread(m, known);
    covariance = emuq.internal.spread(emuq.internal.spread(covariance, known)', known);
end
